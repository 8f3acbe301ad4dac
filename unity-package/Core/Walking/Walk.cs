using System;
using System.Collections.Generic;
using System.Numerics;

namespace Brewrun.Core
{
    /// <summary>What a walk drives.</summary>
    public interface IWalker
    {
        Vector3 Position { get; }

        /// <summary>Faces a level direction and walks along it. Its length, at most 1, is the share of full speed.</summary>
        void Stride(Vector3 direction, float seconds);
    }

    /// <summary>Follows a path's corners by walking, one step at a time.</summary>
    public sealed class Walk
    {
        public const float StepSeconds = 0.016f;

        const float StuckSeconds = 2, LeastProgress = 0.05f, CornerRadius = 0.15f;

        /// <summary>How far above or below its path's end a walker may be, which allows for a pivot at head height.</summary>
        const float Storey = 2.2f;

        readonly IWalker walker;
        readonly IReadOnlyList<Vector3> corners;
        readonly Vector3 target;
        readonly float arriveRadius, standoff, budget;
        float elapsed, nearest = float.MaxValue, lastProgress, speed;

        public Walk(IWalker walker, IReadOnlyList<Vector3> corners, Vector3 target, float arriveRadius, float standoff, float budgetSeconds)
        {
            this.walker = walker;
            this.corners = corners;
            this.target = target;
            this.arriveRadius = arriveRadius;
            this.standoff = standoff;
            budget = budgetSeconds;
        }

        public int Steps { get; private set; }
        public int CornersReached { get; private set; }
        public bool Done { get; private set; }

        /// <summary>Why it stopped short, or null.</summary>
        public string Reason { get; private set; }

        public static float Planar(Vector3 a, Vector3 b) => new Vector2(a.X - b.X, a.Z - b.Z).Length();

        public void Step(float seconds)
        {
            var position = walker.Position;
            while (CornersReached < corners.Count && Planar(position, corners[CornersReached]) <= Math.Min(CornerRadius, arriveRadius))
            {
                CornersReached++;
                nearest = float.MaxValue;
            }
            // Being near counts only on the last leg: before that, a wall may be in between.
            var lastLeg = CornersReached >= corners.Count - 1 && Math.Abs(position.Y - corners[corners.Count - 1].Y) <= Storey;
            var remaining = Planar(position, target);
            if (lastLeg && remaining <= Math.Max(arriveRadius, standoff))
                Stop(null);
            else if (CornersReached == corners.Count || elapsed - lastProgress > StuckSeconds)
                Stop(lastLeg && remaining <= standoff + arriveRadius ? null : CornersReached == corners.Count ? "the NavMesh goes no nearer" : "something blocks the way");
            else if (elapsed >= budget)
                Stop("it ran out of time");
            else
                Approach(position, corners[CornersReached], seconds);
        }

        public void Stop(string reason)
        {
            Done = true;
            Reason = reason;
        }

        void Approach(Vector3 position, Vector3 corner, float seconds)
        {
            var distance = Planar(position, corner);
            if (distance < nearest - LeastProgress)
                (nearest, lastProgress) = (distance, elapsed);
            // Slowing for the corner keeps a fast walker, or a long frame, from circling it.
            var share = Math.Min(1, distance / Math.Max(speed * seconds, float.Epsilon));
            walker.Stride(new Vector3(corner.X - position.X, 0, corner.Z - position.Z) * (share / distance), seconds);
            speed = Math.Max(speed, Planar(position, walker.Position) / seconds);
            elapsed += seconds;
            Steps++;
        }
    }
}
