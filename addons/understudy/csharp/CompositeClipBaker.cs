#nullable enable
using System.Collections.Generic;
using Godot;

namespace Understudy;

public partial class CompositeClipBaker
{
    /// <summary>
    /// Shorter clips repeat to fill <paramref name="duration"/>; 0 is the longest layer's. A mistake logs an error and
    /// gives null.
    /// </summary>
    public Animation? Bake(IEnumerable<Layer> layers, double duration = 0.0) => Bake(Layer.ToArray(layers), duration);
}
