using Godot;

namespace Understudy;

public partial class FootPlacement
{
    private static readonly StringName PlaceFeet = "_place_feet";

    /// <summary>A skeleton runs only its own children, and one made with <c>new</c> has the extension's node below it.</summary>
    public override void _ProcessModificationWithDelta(double delta) => Instance.Call(PlaceFeet, delta);
}
