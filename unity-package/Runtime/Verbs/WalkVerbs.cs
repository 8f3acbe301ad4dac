using System;
using System.Collections;
using Brewrun.Core;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace Brewrun.Runtime
{
    /// <summary>Walking. A paced walk takes a step a frame, so the game reacts on the way; any other happens within one frame.</summary>
    static class WalkVerbs
    {
        public const float DefaultStandoff = 2.925f, DefaultArriveRadius = 0.6f;
        public const int DefaultWalkMs = 12_000;

        const int MaxWalkMs = 600_000;
        const float LongestStep = 0.1f;

        static Journey paced;

        /// <summary>Game time in this frame, where a stopped clock leaves the player standing.</summary>
        public static float FrameSeconds => Math.Min(Time.deltaTime, LongestStep);

        /// <summary>Carries on a paced walk, whether or not anyone waits for it.</summary>
        public static void Tick() => paced?.StepOncePerFrame();

        [BridgeVerb("play.navTo", "Walks to a target or a position along the NavMesh. Read `arrived`.", NeedsPlayMode = true, Settles = true)]
        static IEnumerator NavTo(string target = null, Vector3? position = null, int durationMs = DefaultWalkMs, float arriveRadius = DefaultArriveRadius,
            float? standoff = null, bool paced = false, bool wait = false)
        {
            Refusal.Require(target == null != (position == null), "target or position is required");
            var journey = Plan(target, position, durationMs, arriveRadius, standoff ?? (target == null ? 0 : DefaultStandoff));
            if (!paced)
            {
                yield return journey.Complete();
                yield break;
            }
            WalkVerbs.paced = journey;
            if (!wait)
            {
                yield return Photo.With(journey.Report(), new { started = true });
                yield break;
            }
            try
            {
                while (!journey.Done)
                    yield return null;
            }
            finally
            {
                journey.Cancel("its caller has gone");
            }
            yield return journey.Report();
        }

        public static Journey Plan(string target, Vector3? position, int durationMs, float arriveRadius, float standoff)
        {
            RequireDuration(durationMs);
            Refusal.Require(arriveRadius > 0 && standoff >= 0, "arriveRadius must be above 0, and standoff not below it");
            var journey = new Journey(Player.Find(), target, position ?? World.Find(target).transform.position, durationMs, arriveRadius, standoff);
            paced?.Cancel("another walk replaced it");
            return journey;
        }

        [BridgeVerb("play.navTo.status", "Reports on the latest paced walk.")]
        static object Status() => paced?.Report() ?? new JObject { ["idle"] = true, ["done"] = true, ["walking"] = false };

        [BridgeVerb("play.move", "Walks for a time: dirZ is forward and dirX is right.", NeedsPlayMode = true, Settles = true)]
        static IEnumerator Move(float dirX = 0, float dirZ = 0, int durationMs = 1000, bool sprint = false, bool paced = false)
        {
            RequireDuration(durationMs);
            var player = Player.Find();
            var (start, yaw) = (player.Body.position, Angles.Yaw(player.Rig.Eye.forward.Plain()));
            var direction = Angles.Direction(yaw, 0) * dirZ + Angles.Direction(yaw + 90, 0) * dirX;
            direction /= Math.Max(1, direction.Length());
            var (steps, frame) = (0, Time.frameCount);
            for (var left = durationMs / 1000f; left > 0.0005f; steps++)
            {
                while (paced && (frame == Time.frameCount || FrameSeconds <= 0))
                    yield return null;
                var seconds = Math.Min(left, paced ? FrameSeconds : Walk.StepSeconds);
                player.Drive(direction.ToUnity(), seconds);
                (left, frame) = (left - seconds, Time.frameCount);
            }
            var end = player.Body.position;
            yield return new { runId = PlaytestVerbs.RunId, steps, dt = Walk.StepSeconds, sprint, start, end, planar = World.Planar(start, end) };
        }

        [BridgeVerb("play.moveTo", "Walks straight at a target, and stops on reaching it.", NeedsPlayMode = true, Settles = true)]
        static object MoveTo(GameObject target, int durationMs = 1000)
        {
            RequireDuration(durationMs);
            var player = Player.Find();
            var (start, goal) = (player.Body.position, target.transform.position);
            var walk = new Walk(player, new[] { goal.Plain() }, goal.Plain(), DefaultArriveRadius, 0, durationMs / 1000f);
            while (!walk.Done)
                walk.Step(Walk.StepSeconds);
            var end = player.Body.position;
            return new { runId = PlaytestVerbs.RunId, target, steps = walk.Steps, planar = World.Planar(start, end), remaining = World.Planar(end, goal), end };
        }

        static void RequireDuration(int durationMs) => Refusal.Require(durationMs >= 1 && durationMs <= MaxWalkMs, $"durationMs must be from 1 to {MaxWalkMs}");
    }
}
