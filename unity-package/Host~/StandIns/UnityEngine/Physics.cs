using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public class Collider : Component { public bool enabled { get; set; } = true; }
    public class BoxCollider : Collider { }
    public class Rigidbody : Component { public float mass { get; set; } = 1; }
    public enum CollisionFlags { None }

    public class CharacterController : Collider
    {
        public CollisionFlags Move(Vector3 motion)
        {
            Physics.Slide(transform, motion);
            return CollisionFlags.None;
        }
    }

    public struct RaycastHit
    {
        public Collider collider { get; internal set; }
        public float distance { get; set; }
    }

    public class Physics
    {
        const float BodyRadius = 0.3f;

        public static void SyncTransforms() { }

        public static RaycastHit[] RaycastAll(Vector3 origin, Vector3 direction, float maxDistance) => Loop.Active<BoxCollider>()
            .Select(box => new RaycastHit { collider = box, distance = box.transform.Box.Entry(origin.Plain, direction.Plain).Distance })
            .Where(hit => hit.distance <= maxDistance).ToArray();

        /// <summary>Where the middle of something of this radius cannot go.</summary>
        internal static List<Bounds> Obstacles(float radius) => Loop.Active<BoxCollider>().Select(box => box.transform.Box).Where(box => box.High.Y > 0.1f)
            .Select(box => new Bounds(box.center, box.size + new Vector3(2 * radius, 100, 2 * radius))).ToList();

        internal static bool Inside(Bounds box, Vector3 point) => Math.Abs(point.x - box.center.x) < box.size.x / 2 && Math.Abs(point.z - box.center.z) < box.size.z / 2;

        internal static void Slide(Transform body, Vector3 motion)
        {
            var obstacles = Obstacles(BodyRadius);
            foreach (var part in new[] { new Vector3(motion.x, 0, 0), new Vector3(0, 0, motion.z) })
            {
                if (!obstacles.Exists(box => Inside(box, body.position + part)))
                    body.position += part;
            }
        }
    }
}

namespace UnityEngine.AI
{
    public enum NavMeshPathStatus { PathComplete, PathPartial, PathInvalid }

    public struct NavMeshHit { public Vector3 position { get; set; } }

    public sealed class NavMeshPath
    {
        public Vector3[] corners { get; internal set; }
        public NavMeshPathStatus status { get; internal set; }
    }

    public sealed class NavMeshAgent : Behaviour
    {
        public float speed { get; set; } = 3.5f;
        public bool isOnNavMesh => true;
        public void Move(Vector3 offset) => Physics.Slide(transform, offset);
    }

    /// <summary>A square floor, with paths that go from one obstacle's corner to the next.</summary>
    public static class NavMesh
    {
        public const int AllAreas = ~0;
        const float Reach = 10, AgentRadius = 0.5f, Margin = 0.02f;

        static List<Bounds> baked;

        internal static void Bake() => baked = Physics.Obstacles(AgentRadius);

        static bool IsFree(Vector3 point) => Math.Max(Math.Abs(point.x), Math.Abs(point.z)) <= Reach && !baked.Exists(box => Physics.Inside(box, point));

        static IEnumerable<Vector3> Around(Bounds box, params (int X, int Z)[] sides) =>
            sides.Select(side => new Vector3(box.center.x + side.X * (box.size.x / 2 + Margin), 0, box.center.z + side.Z * (box.size.z / 2 + Margin)));

        public static bool SamplePosition(Vector3 sourcePosition, out NavMeshHit hit, float maxDistance, int areaMask)
        {
            var near = baked.SelectMany(box => Around(box, (0, -1), (-1, 0), (1, 0), (0, 1))).Append(new Vector3(sourcePosition.x, 0, sourcePosition.z))
                .Where(point => IsFree(point) && (point - sourcePosition).magnitude <= maxDistance).OrderBy(point => (point - sourcePosition).magnitude).ToList();
            hit = new NavMeshHit { position = near.FirstOrDefault() };
            return near.Count > 0;
        }

        public static bool CalculatePath(Vector3 sourcePosition, Vector3 targetPosition, int areaMask, NavMeshPath path)
        {
            var unseen = baked.SelectMany(box => Around(box, (-1, -1), (-1, 1), (1, -1), (1, 1))).Where(IsFree).Append(targetPosition).ToList();
            var routes = new List<(Vector3[] Corners, float Length)> { (new[] { sourcePosition }, 0) };
            while (true)
            {
                var next = routes.SelectMany(_ => unseen, (route, point) => (route, point, leg: point - route.Corners[^1]))
                    .Where(step => !baked.Exists(box => box.Entry(step.route.Corners[^1].Plain, step.leg.Plain).Distance < 1))
                    .OrderBy(step => step.route.Length + step.leg.magnitude).FirstOrDefault();
                if (next.route.Corners == null)
                    break;
                unseen.Remove(next.point);
                routes.Add((next.route.Corners.Append(next.point).ToArray(), next.route.Length + next.leg.magnitude));
            }
            path.corners = routes.OrderBy(route => (route.Corners[^1] - targetPosition).magnitude).First().Corners;
            path.status = unseen.Contains(targetPosition) ? NavMeshPathStatus.PathPartial : NavMeshPathStatus.PathComplete;
            return true;
        }
    }
}
