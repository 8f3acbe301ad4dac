using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Brewrun.Core;
using UnityEngine;

namespace Brewrun.Runtime
{
    /// <summary>Game time, fresh starts, test walls and the record of a playtest.</summary>
    static class PlaytestVerbs
    {
        const int KeptActions = 500;

        static readonly Queue<object> Actions = new Queue<object>();
        static readonly List<GameObject> Walls = new List<GameObject>();
        static long logStart;
        static int failures;

        public static int RunId { get; private set; }

        public static void Record(string verb, string error)
        {
            if (!verb.StartsWith("play.", StringComparison.Ordinal) || verb is "play.observe" or "play.navTo.status")
                return;
            failures += error == null ? 0 : 1;
            Actions.Enqueue(new { verb, ok = error == null, error, frame = Time.frameCount });
            if (Actions.Count > KeptActions)
                Actions.Dequeue();
        }

        [BridgeVerb("playtest.clear", "Begins a new record of actions and errors.", NeedsPlayMode = true)]
        static object Clear()
        {
            Actions.Clear();
            (logStart, failures) = (Bridge.Log.Cursor, 0);
            return new { runId = ++RunId };
        }

        [BridgeVerb("editor.getPlaytestReport", "Returns the actions and errors since playtest.clear.", NeedsPlayMode = true)]
        static object Report() => new { runId = RunId, actions = Actions, failures, errors = Bridge.Log.Read(logStart)["logs"].Where(LogBook.IsError).ToList() };

        [BridgeVerb("time.advance", "Moves the game's IGameClock on.", NeedsPlayMode = true, Settles = true)]
        static object AdvanceHours(double hours)
        {
            Refusal.Require(hours > 0, "hours must be above 0");
            (World.Seam<IGameClock>() ?? throw new Refusal(Refusal.Unsupported, "the game has no IGameClock")).Advance(TimeSpan.FromHours(hours));
            return new { hours };
        }

        [BridgeVerb("play.advance", "Lets frames or seconds pass. An IGameClock passes the seconds at once.", Settles = true)]
        static IEnumerator Advance(int frames = 0, double seconds = 0)
        {
            if (seconds > 0 && Application.isPlaying && World.Seam<IGameClock>() is { } clock)
            {
                clock.Advance(TimeSpan.FromSeconds(seconds));
                seconds = 0;
            }
            var (frame, wall) = (Time.frameCount, Time.realtimeSinceStartup);
            while (frames > 0 || seconds > 0)
            {
                if (frames > 0 && !Application.isPlaying)
                    throw new Refusal(Refusal.NotPlaying, "Editor must be in Play Mode for frames to pass");
                yield return null;
                // Where game time stands still, as in Edit Mode or a pause menu, real time counts.
                var running = Application.isPlaying && Time.timeScale > 0;
                seconds -= running ? (Time.frameCount - frame) * Time.deltaTime : Time.realtimeSinceStartup - wall;
                frames -= Time.frameCount - frame;
                (frame, wall) = (Time.frameCount, Time.realtimeSinceStartup);
            }
        }

        [BridgeVerb("play.restart", "Starts the game afresh through its IGameReset.", NeedsPlayMode = true, Settles = true)]
        static IEnumerator Restart(long? seed = null)
        {
            (World.Seam<IGameReset>() ?? throw new Refusal(Refusal.Unsupported, "the game has no IGameReset")).Restart(seed);
            do
                yield return null;
            while (!World.IsReady());
        }

        [BridgeVerb("test.spawnWall", "Puts a wall in the scene, and rebakes the NavMesh.", NeedsPlayMode = true, Settles = true)]
        static object SpawnWall(float x, float z, float width = 0.4f, float height = 2.5f, float length = 6, string name = "TestWall")
        {
            Refusal.Require(width > 0 && height > 0 && length > 0, "width, height and length must be above 0");
            var wall = GameObject.CreatePrimitive(PrimitiveType.Cube);
            (wall.name, wall.transform.position, wall.transform.localScale) = (name, new Vector3(x, height / 2, z), new Vector3(width, height, length));
            Walls.Add(wall);
            return Rebake(new { name, pos = wall.transform.position });
        }

        [BridgeVerb("test.despawnWall", "Removes a test wall, and rebakes the NavMesh.", NeedsPlayMode = true, Settles = true)]
        static object DespawnWall(string name = "TestWall")
        {
            var named = Walls.FindAll(wall => wall != null && wall.name == name);
            named.ForEach(UnityEngine.Object.DestroyImmediate);
            Walls.RemoveAll(wall => wall == null);
            return Rebake(new { name, destroyed = named.Count > 0 });
        }

        static Newtonsoft.Json.Linq.JObject Rebake(object reply)
        {
            Physics.SyncTransforms();
            var baker = World.Seam<INavMeshBaker>();
            return Photo.With(Bridge.Codec.Reply(reply), new { bakeFound = baker != null, hasNavMesh = baker?.Rebake() ?? false });
        }
    }
}
