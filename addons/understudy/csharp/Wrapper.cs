#nullable enable
using System;
using Godot;

namespace Understudy;

/// <summary>A typed view of one of Understudy's objects, which C# otherwise sees as its base class.</summary>
public abstract class Wrapper<T> where T : GodotObject
{
    private protected Wrapper(string className) : this(className, Instantiate(className)) { }

    private protected Wrapper(string className, GodotObject instance)
    {
        Instance = instance is T typed && typed.IsClass(className)
            ? typed
            : throw new ArgumentException($"The object is not a {className}.", nameof(instance));
    }

    /// <summary>The engine's object.</summary>
    public T Instance { get; }

    /// <summary>Lets a wrapper go wherever its object can, such as to <c>AddChild</c>.</summary>
    public static implicit operator T(Wrapper<T> wrapper) => wrapper.Instance;

    private static GodotObject Instantiate(string className) =>
        ClassDB.Instantiate(className).As<GodotObject?>()
            ?? throw new InvalidOperationException($"There is no {className}. Is Understudy's library in its bin folder?");
}
