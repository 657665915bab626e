namespace Understudy;

// Godot finds a script by the name of its file. The members are generated, in Locomotion.g.cs.
public partial class Locomotion;
