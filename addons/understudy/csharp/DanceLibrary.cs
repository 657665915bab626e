#nullable enable
namespace Understudy;

public partial class DanceLibrary
{
    /// <summary>Adds a dance that has no file. A mistake logs an error and gives false.</summary>
    public bool AddDance(Dance dance) => AddDance(dance.ToDictionary());
}
