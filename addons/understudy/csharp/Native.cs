#nullable enable
using System;
using System.Linq;
using Godot;

namespace Understudy;

/// <summary>Pairs a C# node with the extension's node that does its work.</summary>
internal static class Native
{
    /// <summary>Tells the extension to give a node no script, because it has a C# node already.</summary>
    private static readonly StringName IsWrapped = "_understudy_is_wrapped";

    /// <summary>
    /// A script that is attached to the extension's node needs no other. But <c>new</c> makes a node of the nearest
    /// built-in class, and that gets the extension's as a hidden child.
    /// </summary>
    internal static T Behind<T>(T face, string className) where T : Node
    {
        if (face.IsClass(className))
        {
            return face;
        }
        var node = (T)Instantiate(className);
        node.Name = className;
        node.SetMeta(IsWrapped, true);
        face.AddChild(node, @internal: Node.InternalMode.Front);
        return node;
    }

    /// <summary>Makes <paramref name="face"/> a hidden child of a node that exists, so that both are freed together.</summary>
    internal static T Adopting<T>(T face, GodotObject instance, string className) where T : Node
    {
        try
        {
            T node = Checked<T>(instance, className);
            node.AddChild(face, @internal: Node.InternalMode.Front);
            return node;
        }
        catch (ArgumentException)
        {
            face.Free();
            throw;
        }
    }

    /// <summary>The C# node that one of the extension's has already, or else a new one.</summary>
    internal static TView? View<TView>(Variant value, Func<GodotObject, TView> wrap) where TView : Node =>
        value.As<Node?>() switch
        {
            null => null,
            TView face => face,
            var node when node.HasMeta(IsWrapped) => (TView)node.GetParent(),
            var node => node.GetChildren(includeInternal: true).OfType<TView>().FirstOrDefault() ?? wrap(node),
        };

    internal static T Checked<T>(GodotObject instance, string className) where T : GodotObject =>
        instance is T typed && typed.IsClass(className)
            ? typed
            : throw new ArgumentException($"The object is not a {className}.", nameof(instance));

    internal static GodotObject Instantiate(string className)
    {
        // Left to its finaliser, the variant would keep the object for one more collection.
        using Variant made = ClassDB.Instantiate(className);
        return made.AsGodotObject()
            ?? throw new InvalidOperationException($"There is no {className}. Is Understudy's library in its bin folder?");
    }
}
