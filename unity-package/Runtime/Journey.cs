using System;
using System.Linq;
using Brewrun.Core;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.AI;

namespace Brewrun.Runtime
{
    /// <summary>One walk along the NavMesh, from plan to report.</summary>
    sealed class Journey
    {
        const float SnapDistance = 4;

        readonly Player player;
        readonly string target;
        readonly Vector3 start, goal;
        readonly Vector3[] corners;
        readonly NavMeshPathStatus status;
        readonly Walk walk;
        readonly int durationMs;
        readonly float standoff;
        Vector3 position;
        int frame = Time.frameCount;
        string error;

        public Journey(Player player, string target, Vector3 goal, int durationMs, float arriveRadius, float standoff)
        {
            (this.player, this.target, this.goal, this.durationMs, this.standoff) = (player, target, goal, durationMs, standoff);
            start = position = player.Body.position;
            var path = new NavMeshPath();
            if (!NavMesh.CalculatePath(Snap(start, "the player"), Snap(goal, "the target"), NavMesh.AllAreas, path) || path.corners.Length == 0)
                throw new Refusal(Refusal.NoPath, "the NavMesh has no path to the target");
            (corners, status) = (path.corners, path.status);
            walk = new Walk(player, corners.Select(World.Plain).ToList(), goal.Plain(), arriveRadius, standoff, durationMs / 1000f);
        }

        public bool Done => walk.Done;

        static Vector3 Snap(Vector3 point, string what) => NavMesh.SamplePosition(point, out var hit, SnapDistance, NavMesh.AllAreas)
            ? hit.position
            : throw new Refusal(Refusal.NoPath, $"{what} is not within {SnapDistance} units of the NavMesh");

        /// <summary>Walks all the way within this frame.</summary>
        public JObject Complete()
        {
            while (!Done)
                Step(Walk.StepSeconds);
            return Report();
        }

        public void StepOncePerFrame()
        {
            if (Done || frame == Time.frameCount && Application.isPlaying)
                return;
            frame = Time.frameCount;
            try
            {
                if (!Application.isPlaying || player.Body == null)
                    Cancel("the player is gone");
                else if (WalkVerbs.FrameSeconds > 0)
                    Step(WalkVerbs.FrameSeconds);
            }
            catch (Exception thrown)
            {
                Cancel(Refusal.From(thrown).Message);
            }
        }

        public void Cancel(string why)
        {
            if (!Done)
                walk.Stop(error = why);
        }

        void Step(float seconds)
        {
            walk.Step(seconds);
            position = player.Body.position;
            if (Done && target != null)
                Player.Aim(player.Rig, goal);
        }

        public JObject Report()
        {
            var partial = status != NavMeshPathStatus.PathComplete;
            var report = Bridge.Codec.Reply(new
            {
                runId = PlaytestVerbs.RunId, target, status, partial, corners, cornerCount = corners.Length, cornersReached = walk.CornersReached,
                steps = walk.Steps, stepBudget = Math.Max(1, (durationMs + 8) / 16), planarTravelled = World.Planar(start, position),
                planarToTarget = World.Planar(position, goal), standoff, arrived = Done && !partial && walk.Reason == null, reason = walk.Reason,
                start, final = position, walking = !Done, done = Done,
            });
            return error == null ? report : Photo.With(report, new { error });
        }
    }
}
