using Understudy;

/// <summary>A game's own class, on the extension's node or made with <c>new</c>.</summary>
public partial class CountingDancer : DancePlayer
{
    public int Beats { get; private set; }

    public int Frames { get; private set; }

    public override void _Ready() => Beat += _ => Beats++;

    public override void _Process(double delta) => Frames++;
}
