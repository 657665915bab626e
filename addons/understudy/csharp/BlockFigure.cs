namespace Understudy;

// Godot finds a script by the name of its file. The members are generated, in BlockFigure.g.cs.
public partial class BlockFigure;
