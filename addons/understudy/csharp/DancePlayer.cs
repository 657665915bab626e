#nullable enable
namespace Understudy;

public partial class DancePlayer
{
    /// <summary>Adds the dance to <see cref="Library"/>, and starts it. A mistake logs an error and gives false.</summary>
    public bool Play(Dance dance) => (Library ??= new DanceLibrary()).AddDance(dance) && Play(dance.Name);
}
