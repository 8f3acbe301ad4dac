using System;
using N = System.Numerics;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
        public static implicit operator Vector3(Vector2 v) => new Vector3(v.x, v.y, 0);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public float magnitude => Plain.Length();
        public static Vector3 operator +(Vector3 a, Vector3 b) => From(a.Plain + b.Plain);
        public static Vector3 operator -(Vector3 a, Vector3 b) => From(a.Plain - b.Plain);
        public static Vector3 operator *(Vector3 a, float d) => From(a.Plain * d);
        internal N.Vector3 Plain => new N.Vector3(x, y, z);
        internal static Vector3 From(N.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
    }

    public struct Vector4 { public float x, y, z, w; }
    public struct Vector2Int { public int x { get; set; } public int y { get; set; } }
    public struct Vector3Int { public int x { get; set; } public int y { get; set; } public int z { get; set; } }
    public struct Color32 { public byte r, g, b, a; }

    public struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b, float a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
    }

    public struct Quaternion
    {
        const float Radian = MathF.PI / 180;
        public float x, y, z, w;
        public static Quaternion Euler(float x, float y, float z) => From(N.Quaternion.CreateFromYawPitchRoll(y * Radian, x * Radian, z * Radian));
        public static Quaternion Inverse(Quaternion rotation) => From(N.Quaternion.Inverse(rotation.Plain));
        public static Quaternion operator *(Quaternion lhs, Quaternion rhs) => From(lhs.Plain * rhs.Plain);
        public static Vector3 operator *(Quaternion rotation, Vector3 point) => Vector3.From(N.Vector3.Transform(point.Plain, rotation.Plain));
        N.Quaternion Plain => new N.Quaternion(x, y, z, w);
        static Quaternion From(N.Quaternion q) => new Quaternion { x = q.X, y = q.Y, z = q.Z, w = q.W };
    }

    public struct Rect
    {
        public Rect(float x, float y, float width, float height) => (this.x, this.y, this.width, this.height) = (x, y, width, height);
        public float x { get; set; }
        public float y { get; set; }
        public float width { get; set; }
        public float height { get; set; }
        public Vector2 center => new Vector2(x + width / 2, y + height / 2);
        public bool Contains(Vector2 point) => point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
    }

    public struct Bounds
    {
        internal N.Vector3 Low, High;
        public Bounds(Vector3 center, Vector3 size) => (Low, High) = (center.Plain - size.Plain / 2, center.Plain + size.Plain / 2);
        public Vector3 center => Vector3.From((Low + High) / 2);
        public Vector3 size => Vector3.From(High - Low);
        public void Encapsulate(Bounds bounds) => (Low, High) = (N.Vector3.Min(Low, bounds.Low), N.Vector3.Max(High, bounds.High));

        /// <summary>How many of its lengths a ray goes before it enters, or infinity; and through which axis.</summary>
        internal (float Distance, int Axis) Entry(N.Vector3 origin, N.Vector3 ray)
        {
            N.Vector3 a = (Low - origin) / ray, b = (High - origin) / ray, near = N.Vector3.Min(a, b), far = N.Vector3.Max(a, b);
            var enter = Math.Max(near.X, Math.Max(near.Y, near.Z));
            var hits = enter >= 0 && enter < Math.Min(far.X, Math.Min(far.Y, far.Z));
            return (hits ? enter : float.PositiveInfinity, enter == near.X ? 0 : enter == near.Y ? 1 : 2);
        }
    }
}
