#nullable enable
using System.Linq;
using Godot;
using Godot.Collections;
using Array = Godot.Collections.Array;

namespace Understudy;

/// <summary>A dance that is made in code, with the meaning that it would have in a file.</summary>
/// <param name="Name">It replaces a dance of the same name.</param>
/// <param name="Bpm">Beats a minute, from 1 to 1000.</param>
/// <param name="Moves">Each lasts until the next whole beat.</param>
public sealed record Dance(string Name, double Bpm, params Move[] Moves)
{
    /// <summary>If set, it overrides the player's <see cref="DancePlayer.StretchToBeats"/>.</summary>
    public bool? Stretch { get; init; }

    internal Dictionary ToDictionary()
    {
        var moves = new Array(Moves.Select(move => (Variant)move.ToDictionary()));
        var dance = new Dictionary { ["name"] = Name, ["bpm"] = Bpm, ["moves"] = moves };
        if (Stretch is { } stretch)
        {
            dance["stretch"] = stretch;
        }
        return dance;
    }
}

/// <summary>One step of a <see cref="Dance"/>: a clip, or layers of several.</summary>
public sealed record Move
{
    private readonly string? _clip;
    private readonly Layer[]? _layers;

    /// <summary>Plays one clip, such as <c>"mixamo/Walk"</c>.</summary>
    public Move(string clip) => _clip = clip;

    /// <summary>Plays a composite.</summary>
    public Move(params Layer[] layers) => _layers = layers;

    /// <summary>Times that it plays; once by default.</summary>
    public double? Loops { get; init; }

    /// <summary>Seconds that a clip plays for, instead of <see cref="Loops"/>; or the length of a composite.</summary>
    public double? Duration { get; init; }

    /// <summary>If set, it overrides the dance's and the player's.</summary>
    public bool? Stretch { get; init; }

    internal Dictionary ToDictionary()
    {
        var move = _layers is null
            ? new Dictionary { ["clip"] = _clip! }
            : new Dictionary { ["layers"] = Layer.ToArray(_layers) };
        if (Loops is { } loops)
        {
            move["loops"] = loops;
        }
        if (Duration is { } duration)
        {
            move["duration"] = duration;
        }
        if (Stretch is { } stretch)
        {
            move["stretch"] = stretch;
        }
        return move;
    }
}
