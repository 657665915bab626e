// The few members of GodotSharp that the wrappers and the manual's examples use, declared for the compiler alone.
// Godot generates part of that library without nullable annotations, so there are none here.
#nullable disable
#pragma warning disable CS1591
using System;
using System.Collections;

namespace Godot
{
    public enum Error : long { Ok }

    public struct Transform3D { }

    public struct Variant
    {
        public static Variant From<T>(in T from) => throw null;
        public T As<T>() => throw null;
        public static implicit operator Variant(string from) => throw null;
        public static implicit operator Variant(Collections.Dictionary from) => throw null;
    }

    public readonly struct Callable
    {
        public static Callable From(Action action) => throw null;
        public static Callable From<T0>(Action<T0> action) => throw null;
        public static Callable From<T0, T1, T2>(Action<T0, T1, T2> action) => throw null;
    }

    public sealed class StringName
    {
        public static implicit operator StringName(string from) => throw null;
    }

    public sealed class NodePath
    {
        public static implicit operator NodePath(string from) => throw null;
    }

    public static class ClassDB
    {
        public static Variant Instantiate(StringName @class) => throw null;
    }

    public static class GD
    {
        public static void Print(string what) => throw null;
    }

    public class GodotObject
    {
        public bool IsClass(string @class) => throw null;
        public Variant Get(StringName property) => throw null;
        public void Set(StringName property, Variant value) => throw null;
        public Variant Call(StringName method, params Variant[] args) => throw null;
        public Error Connect(StringName signal, Callable callable, uint flags = 0) => throw null;
        public void Disconnect(StringName signal, Callable callable) => throw null;
    }

    public class Node : GodotObject
    {
        public enum InternalMode : long { Disabled }

        public virtual void _Ready() { }
        public Node GetNode(NodePath path) => throw null;
        public void AddChild(Node node, bool forceReadableName = false, InternalMode @internal = 0) => throw null;
    }

    public class Node3D : Node { }
    public class AnimationMixer : Node { }
    public class AudioStreamPlayer : Node { }
    public class RefCounted : GodotObject { }
    public class Resource : RefCounted { }
    public class Animation : Resource { }
    public class BoneMap : Resource { }
    public class Texture : Resource { }
    public class Texture2D : Texture { }
}

namespace Godot.Collections
{
    public sealed class Array : IEnumerable
    {
        public void Add(Variant item) => throw null;
        IEnumerator IEnumerable.GetEnumerator() => throw null;
    }

    public sealed class Dictionary
    {
        public Variant this[Variant key] { get => throw null; set => throw null; }
    }
}
