#nullable enable
using System;
using System.Runtime.CompilerServices;
using Godot;

namespace Understudy;

/// <summary>A typed view of one of Understudy's objects that is not a node.</summary>
public abstract class Wrapper<T> where T : RefCounted
{
    private static readonly ConditionalWeakTable<T, Wrapper<T>> ByInstance = new();

    private protected Wrapper(string className) : this(className, Native.Instantiate(className)) { }

    private protected Wrapper(string className, GodotObject instance)
    {
        Instance = Native.Checked<T>(instance, className);
        ByInstance.TryAdd(Instance, this);
    }

    /// <summary>The engine's object.</summary>
    public T Instance { get; }

    /// <summary>Lets a wrapper go wherever its object can.</summary>
    public static implicit operator T(Wrapper<T> wrapper) => wrapper.Instance;

    /// <summary>The wrapper that an object has already, or else a new one.</summary>
    internal static TView? View<TView>(Variant value, Func<GodotObject, TView> wrap) where TView : Wrapper<T> =>
        value.AsGodotObject() is not T instance ? null
        : ByInstance.TryGetValue(instance, out var known) ? (TView)known
        : wrap(instance);
}
