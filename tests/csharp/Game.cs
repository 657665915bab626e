#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Godot;
using Understudy;

/// <summary>The root of game.tscn. Each method named Test* runs on a new instance of that scene.</summary>
public partial class Game : Node3D
{
    [Signal]
    public delegate void TestedEventHandler(string failure);

    [Export]
    public ClipCatalog Catalog { get; set; } = null!;

    private AnimationPlayer Player => GetNode<AnimationPlayer>("AnimationPlayer");

    private Skeleton3D Skeleton => GetNode<Skeleton3D>("Body/Armature/Skeleton3D");

    public string[] ListTests() => Tests().Select(test => test.Name).ToArray();

    public async void Run(string name)
    {
        try
        {
            await Frames(1);
            await (Tests().Single(test => test.Name == name).Invoke(this, null) as Task ?? Task.CompletedTask);
            EmitSignalTested("");
        }
        catch (Exception failure)
        {
            EmitSignalTested($"{name}: {failure}");
        }
    }

    private static IEnumerable<MethodInfo> Tests() =>
        typeof(Game).GetMethods(BindingFlags.Instance | BindingFlags.NonPublic).Where(it => it.Name.StartsWith("Test"));

    private static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string text = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"{text} is false");
        }
    }

    private async Task Frames(int count)
    {
        for (int frame = 0; frame < count; frame++)
        {
            await ToSignal(GetTree(), SceneTree.SignalName.ProcessFrame);
        }
    }

    private Quaternion TurnOf(string bone) => Skeleton.GetBonePoseRotation(Skeleton.FindBone(bone));

    private static void Write(string path, string text)
    {
        DirAccess.MakeDirRecursiveAbsolute(path.GetBaseDir());
        using var file = FileAccess.Open(path, FileAccess.ModeFlags.Write);
        file.StoreString(text);
    }

    private void TestNodesOfASceneHaveTheirTypes()
    {
        Check(Catalog == GetNode<ClipCatalog>("ClipCatalog") && Catalog.Instance == Catalog);
        Check(GetNode<DancePlayer>("Dancer").Catalog == Catalog && Catalog.Player == Player);
        Check(Duplicate() is Game twin && Freed(twin, twin.Catalog == twin.GetNode<ClipCatalog>("ClipCatalog")));
    }

    private static bool Freed(Node node, bool result)
    {
        node.Free();
        return result;
    }

    private void TestANodeWithAnotherScriptIsWrapped()
    {
        var script = new GDScript { SourceCode = "extends ClipCatalog" };
        script.Reload();
        var node = script.New().As<Node>();
        AddChild(node);
        var dancer = GetNode<DancePlayer>("Dancer");
        dancer.Catalog = new ClipCatalog(node) { Player = Player };
        Check(dancer.Catalog!.Instance == node && dancer.Catalog.Play("mixamo/Walk") && node.GetChildCount(true) == 1);
        try
        {
            _ = new ClipCatalog(Player);
            Check(false);
        }
        catch (ArgumentException) { }
    }

    private void TestTheCatalogListsAndPlays()
    {
        Check(Catalog.ListPacks().SequenceEqual(["cc", "kevin", "mixamo"]));
        Check(Catalog.ListClips("mixamo").SequenceEqual(["mixamo/Clap", "mixamo/Walk"]));
        Check(Catalog.HasClip("cc/Wave") && !Catalog.HasClip("cc/Nothing"));
        Check(Catalog.ForceLoop && Catalog.GetClip("kevin/Human_Jump01")!.LoopMode == Animation.LoopModeEnum.Linear);
        Catalog.ForceLoop = false;
        Check(Catalog.GetClip("kevin/Human_Jump01")!.LoopMode == Animation.LoopModeEnum.None);
        Check(Catalog.AddClip("cc/Stomp") == "cc/Stomp" && Player.HasAnimation("cc/Stomp"));

        var before = TurnOf("thigh_l");
        Check(Catalog.Play("mixamo/Walk", blend: 0) && Player.CurrentAnimation == "mixamo/Walk");
        Player.Advance(0.1);
        Check(TurnOf("thigh_l").AngleTo(before) > 0.1);
        Check(Catalog.PlayOnce("mixamo/Clap", blend: 0) && Player.CurrentAnimation == "mixamo/Clap (once)");
        Catalog.ReleasePack("mixamo");
        Check(!Player.IsPlaying());
    }

    private void TestTheCatalogTakesOtherPlaces()
    {
        var map = new BoneMap();
        (Catalog.BoneMap, Catalog.IncludeRootMotion) = (map, true);
        Check(Catalog.BoneMap == map && Catalog.IncludeRootMotion);
        Check(Catalog.BodyContacts);
        Catalog.BodyContacts = false;
        Check(!Catalog.BodyContacts);
        Catalog.BodyContacts = true;
        Catalog.ExtraPacks = new() { ["far"] = "res://elsewhere/Travel.fbx" };
        Check(Catalog.ExtraPacks.Count == 1 && Catalog.HasClip("far/Travel"));

        Catalog.ExtraFolders = ["user://mods"];
        DirAccess.MakeDirRecursiveAbsolute("user://mods");
        DirAccess.CopyAbsolute("res://animations/mixamo/Clap.fbx", "user://mods/Cheer.fbx");
        Catalog.Refresh();
        Check(Catalog.ExtraFolders.Length == 1 && Catalog.HasClip("Cheer/Cheer"));
        Check(Catalog.AddSource("own", "user://mods/Cheer.fbx").SequenceEqual(["own/Cheer"]));
    }

    private async Task TestALoadIsAwaitedOnAnyCatalog()
    {
        var made = new ClipCatalog { Player = Player };
        AddChild(made);
        foreach (var catalog in new[] { Catalog, made })
        {
            var heard = new List<string>();
            catalog.PackLoaded += heard.Add;
            Check(catalog.PreloadPack("kevin"));
            Check((await ToSignal(catalog, ClipCatalog.SignalName.PackLoaded))[0].AsString() == "kevin");
            await Frames(1);
            catalog.PackLoaded -= heard.Add;
            catalog.PreloadPack("cc");
            await ToSignal(catalog, ClipCatalog.SignalName.PackLoaded);
            await Frames(1);
            Check(heard.SequenceEqual(["kevin"]));
        }
    }

    private async Task TestRootMotionMovesTheCharacter()
    {
        var catalog = new ClipCatalog { Player = Player, ExtraPacks = new() { ["far"] = "res://elsewhere/Travel.fbx" } };
        AddChild(catalog);
        Check(catalog.Play("far/Travel", blend: 0));
        catalog.GetRootMotion();
        Player.CallbackModeProcess = AnimationMixer.AnimationCallbackModeProcess.Manual;
        Player.Advance(0);
        for (int step = 0; step < 10; step++)
        {
            Player.Advance(0.05);
            await Frames(1);
            Transform *= catalog.GetRootMotion();
        }
        Check(Position.DistanceTo(catalog.GetClip("far/Travel")!.GetMeta("velocity").AsVector3() / 2) < 0.01);
        Check(Position.Z > 0.4);
    }

    private void TestTypedLayersMeanWhatDictionariesDo()
    {
        var baker = new CompositeClipBaker { Catalog = Catalog };
        var wave = new Layer("cc/Wave", Mask.RightArm) { Weight = 0.5, Speed = 2, Offset = 0.25, Graded = true, ModelSpace = true };
        var typed = baker.Bake([wave, new Layer("mixamo/Clap") { Bones = ["Head"] }, new Layer("mixamo/Walk")], 3);
        var untyped = baker.Bake(Json.ParseString("""
            [{"clip": "cc/Wave", "mask": "right_arm", "weight": 0.5, "speed": 2, "offset": 0.25, "graded": true,
              "model_space": true}, {"clip": "mixamo/Clap", "mask": ["Head"]}, {"clip": "mixamo/Walk"}]
            """).AsGodotArray(), 3);
        Check(baker.Catalog == Catalog && typed!.Length == 3 && typed == untyped);
        Check(Enum.GetValues<Mask>().All(mask => baker.Bake([new Layer("cc/Wave", mask)]) is not null));
    }

    private async Task TestADanceSignalsItsBeats()
    {
        var made = new CountingDancer { Catalog = Catalog };
        AddChild(made);
        var layered = new Move(new Layer("mixamo/Clap", Mask.Upper), new Layer("cc/Stomp", Mask.Lower)) { Duration = 1 };
        var dance = new Dance("Mine", 120, new Move("mixamo/Walk") { Loops = 2, Stretch = false }, layered) { Stretch = true };
        foreach (var dancer in new[] { GetNode<CountingDancer>("Dancer"), made })
        {
            var heard = new List<string>();
            void OnMove(long index) => heard.Add($"move {index}");
            void OnFinished() => heard.Add("end");
            dancer.MoveStarted += OnMove;
            dancer.Finished += OnFinished;
            (dancer.Looping, dancer.BlendBeats, dancer.StretchToBeats) = (false, 0.25, true);
            Check(dancer.Play(dance) && dancer.IsPlaying() && dancer.GetLength() == 3);
            dancer.Advance(1.25);
            Check(dancer.GetBeat() == 2.5 && dancer.Beats == 3);
            dancer.Advance(2);
            Check(heard.SequenceEqual(["move 0", "move 1", "end"]) && !dancer.IsPlaying());

            dancer.MoveStarted -= OnMove;
            dancer.Finished -= OnFinished;
            Check(dancer.Play("Mine") && dancer.Library!.HasDance("Mine"));
            dancer.Seek(2.5);
            await Frames(3);
            Check(dancer.GetBeat() > 5 && dancer.Frames > 0);
            dancer.Advance(9);
            dancer.Stop();
            Check(heard.Count == 3 && !dancer.Looping && dancer.BlendBeats == 0.25 && dancer.StretchToBeats);
        }
    }

    private void TestADanceWaitsForItsMusic()
    {
        var music = new AudioStreamPlayer();
        AddChild(music);
        var dancer = new DancePlayer { Catalog = Catalog, Music = music, MusicOffset = 0.5 };
        AddChild(dancer);
        void OnBeat(long index) => throw new InvalidOperationException("There is no music yet.");
        dancer.Beat += OnBeat;
        Check(dancer.Play(new Dance("Quiet", 120, new Move("mixamo/Walk"))));
        dancer.Advance(2);
        dancer.Beat -= OnBeat;
        Check(dancer.GetBeat() == 0 && dancer.Music == music && dancer.MusicOffset == 0.5);
    }

    private sealed class OwnLibrary : DanceLibrary;

    private void TestALibraryReloads()
    {
        Write("user://dances/a.json", """{"bpm": 100, "moves": [{"clip": "cc/Wave"}]}""");
        var library = new OwnLibrary { Folder = "user://dances" };
        Check(library.AddDance(new Dance("b", 90, new Move("cc/Stomp"))) && library.Folder == "user://dances");
        Check(library.ListDances().SequenceEqual(["a", "b"]) && library.GetDance("a")["bpm"].AsDouble() == 100);
        var dancer = GetNode<DancePlayer>("Dancer");
        dancer.Library = library;
        Check(dancer.Library == library);

        var heard = new List<string>();
        void OnFailed(string file, long line, string cause) => heard.Add($"{file}:{line}");
        library.DanceChanged += heard.Add;
        library.LoadFailed += OnFailed;
        for (int round = 0; round < 2; round++)
        {
            Write("user://dances/a.json", $$"""{"bpm": 11{{round}}, "moves": [{"clip": "cc/Wave"}]}""");
            Check(library.Poll().SequenceEqual(["a"]));
            Write("user://dances/a.json", "{");
            Check(library.Poll().Length == 0 && library.GetErrors().Length == 1 && library.HasDance("b"));
            if (round == 0)
            {
                library.DanceChanged -= heard.Add;
                library.LoadFailed -= OnFailed;
            }
        }
        Check(heard.SequenceEqual(["a", "user://dances/a.json:1"]));
    }

    private async Task TestABlockFigurePlaysAnEmote()
    {
        var made = new BlockFigure();
        AddChild(made);
        foreach (var figure in new[] { GetNode<BlockFigure>("Figure"), made })
        {
            var skin = ImageTexture.CreateFromImage(Image.CreateEmpty(64, 64, false, Image.Format.Rgba8));
            (figure.Emote, figure.Skin, figure.Playing) = ("res://elsewhere/handstand.emote.json", skin, true);
            Check(figure.GetLength() > 0 && figure.Skin == skin && figure.Playing && figure.Emote.EndsWith(".json"));
            int ends = 0;
            void OnFinished() => ends++;
            figure.Finished += OnFinished;
            for (int round = 0; round < 2; round++)
            {
                figure.Time = figure.GetLength() - 0.001;
                await ToSignal(figure, BlockFigure.SignalName.Finished);
                await Frames(1);
                figure.Finished -= OnFinished;
            }
            Check(ends == 1 && figure.Time > figure.GetLength());
        }
    }

    private async Task TestLocomotionWalksActsAndRewinds()
    {
        var walker = new Locomotion { Catalog = Catalog };
        walker.Clips = ["kevin"];
        (walker.Corrections, walker.Mask) = (new Godot.Collections.Dictionary(), "full");
        (walker.Influence, walker.BlendTime, walker.ApplyRootMotion) = (1, 0.2, false);
        var heard = new List<string>();
        walker.Footstep += (side, _) => heard.Add(side);
        walker.MarkerReached += name => heard.Add(name);
        walker.ActionFinished += () => heard.Add("finished");
        AddChild(walker);
        var feet = new FootPlacement { BoneMap = null };
        (feet.CollisionMask, feet.LockFeet) = (1, true);
        Skeleton.AddChild(feet);
        var kinds = walker.GetKinds();
        Check(kinds.Count == Catalog.ListClips("kevin").Length && kinds["kevin/Human_Jump01"].AsString() == "jump");
        (walker.Velocity, walker.OnFloor) = (Vector3.Back, true);
        for (int frame = 0; frame < 120; frame++)
        {
            walker.Advance(1.0 / 60);
        }
        byte[] state = walker.SaveState();
        Check(walker.PlayAction("cc/Wave", "upper") && walker.GetAction() == "cc/Wave");
        walker.StopAction();
        Check(heard.Contains("left") && heard.Last() == "finished" && walker.RestoreState(state));
        walker.FollowBody();
        await Frames(2);
        Check(walker.Velocity == Vector3.Zero && walker.GetRootMotion() == Transform3D.Identity);
    }

    private void TestRolesStandForBones()
    {
        var (sword, blend) = (new Node3D(), new AnimationNodeBlend2());
        Check(Catalog.GetBone("RightHand") == Skeleton.FindBone("hand_r"));
        Check(Catalog.Attach(sword, "RightHand") && Skeleton.IsAncestorOf(sword));
        Check(Catalog.SetFilter(blend, "fingers") && blend.FilterEnabled);
    }

    private async Task TestTheFinaliserFreesBakersWhileTheCatalogIsInUse()
    {
        var instances = new List<ulong>();
        for (int round = 0; round < 100; round++)
        {
            BakeAndForget(round, instances);
            GC.Collect();
            Check(Catalog.Play(round % 2 == 0 ? "cc/Wave" : "mixamo/Walk"));
            Catalog.ReleasePack(round % 3 == 0 ? "cc" : "mixamo");
            await Frames(1);
        }
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Check(instances.Count == 10_100 && instances.Count(IsInstanceIdValid) < 10);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void BakeAndForget(int round, List<ulong> instances)
    {
        for (int count = 0; count < 100; count++)
        {
            var baker = new CompositeClipBaker { Catalog = Catalog };
            Check(baker.Bake([new Layer("cc/Wave", Mask.Upper), new Layer("mixamo/Walk")], 1 + round % 7) is not null);
            instances.Add(baker.Instance.GetInstanceId());
        }
        var library = new DanceLibrary();
        library.ListDances();
        instances.Add(library.Instance.GetInstanceId());
    }
}
