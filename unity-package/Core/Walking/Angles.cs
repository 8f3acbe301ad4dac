using System;
using System.Numerics;

namespace Brewrun.Core
{
    /// <summary>Unity's headings, in degrees: yaw 0 faces +Z, yaw 90 faces +X, and a positive pitch looks down.</summary>
    public static class Angles
    {
        const float Radian = MathF.PI / 180;

        public static float Yaw(Vector3 direction) => (MathF.Atan2(direction.X, direction.Z) / Radian + 360) % 360;

        public static float Pitch(Vector3 direction) => MathF.Atan2(-direction.Y, Walk.Planar(direction, Vector3.Zero)) / Radian;

        public static Vector3 Direction(float yaw, float pitch)
        {
            var level = MathF.Cos(pitch * Radian);
            return new Vector3(level * MathF.Sin(yaw * Radian), -MathF.Sin(pitch * Radian), level * MathF.Cos(yaw * Radian));
        }

        /// <summary>The distance from which a sphere fits the view, with a margin.</summary>
        public static float FittingDistance(float radius, float fieldOfView) => 1.3f * Math.Max(radius, 0.5f) / MathF.Sin(fieldOfView * Radian / 2);
    }
}
