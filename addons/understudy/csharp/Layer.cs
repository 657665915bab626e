#nullable enable
using System.Collections.Generic;
using System.Linq;
using Godot.Collections;
using Array = Godot.Collections.Array;

namespace Understudy;

/// <summary>The part of the body that a <see cref="Layer"/> moves.</summary>
public enum Mask
{
    /// <summary>All bones.</summary>
    Full,
    /// <summary>All but the root, hips and legs.</summary>
    Upper,
    /// <summary>The root, hips and legs.</summary>
    Lower,
    /// <summary>From the collarbone to the fingers.</summary>
    LeftArm,
    /// <summary>From the collarbone to the fingers.</summary>
    RightArm,
    /// <summary>Both, from the collarbones to the fingers.</summary>
    Arms,
    /// <summary>From the neck up.</summary>
    Head,
    /// <summary>From the wrist to the fingers.</summary>
    LeftHand,
    /// <summary>From the wrist to the fingers.</summary>
    RightHand,
    /// <summary>Both, from the wrists to the fingers.</summary>
    Hands,
    /// <summary>Without the wrist.</summary>
    LeftFingers,
    /// <summary>Without the wrist.</summary>
    RightFingers,
    /// <summary>Those of both hands.</summary>
    Fingers,
    /// <summary>From the thigh down.</summary>
    LeftLeg,
    /// <summary>From the thigh down.</summary>
    RightLeg,
}

/// <summary>One clip's part in a composite.</summary>
/// <param name="Clip">A reference, such as <c>"mixamo/Clap"</c>.</param>
/// <param name="Mask">The first layer that keys a bone has it, but <see cref="Mask.Lower"/> always has the hips.</param>
public sealed record Layer(string Clip, Mask Mask = Mask.Full)
{
    /// <summary>Bones by name or role, in place of <see cref="Mask"/>. A closing <c>*</c> matches any ending.</summary>
    public string[]? Bones { get; init; }

    /// <summary>From 0 to 1. What it leaves goes to later layers.</summary>
    public double Weight { get; init; } = 1;

    /// <summary>Negative plays backwards, and 0 holds a pose.</summary>
    public double Speed { get; init; } = 1;

    /// <summary>Seconds into the clip at which it starts.</summary>
    public double Offset { get; init; }

    /// <summary>Its weight grows up the spine, to be whole at the chest.</summary>
    public bool Graded { get; init; }

    /// <summary>It faces as in its own clip, so that an aim does not swing with the hips.</summary>
    public bool ModelSpace { get; init; }

    internal static Array ToArray(IEnumerable<Layer> layers) =>
        new(layers.Select(layer => (Godot.Variant)layer.ToDictionary()));

    private Dictionary ToDictionary() => new()
    {
        ["clip"] = Clip,
        ["mask"] = Bones is null ? Godot.StringExtensions.ToSnakeCase(Mask.ToString()) : (Godot.Variant)Bones,
        ["weight"] = Weight,
        ["speed"] = Speed,
        ["offset"] = Offset,
        ["graded"] = Graded,
        ["model_space"] = ModelSpace,
    };
}
