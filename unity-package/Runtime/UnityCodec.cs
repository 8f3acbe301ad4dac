using System;
using System.Linq;
using System.Reflection;
using Brewrun.Core;
using Newtonsoft.Json.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Brewrun.Runtime
{
    /// <summary>Unity's types as JSON: vectors by their parts, and scene objects by their paths.</summary>
    sealed class UnityCodec : Codec
    {
        // Reading these makes a copy of the asset, and leaves it on the object.
        static readonly string[] Instantiating = { "material", "materials", "mesh", "fontMaterial", "fontMaterials", "materialForRendering", "profile" };

        public override JToken Leaf(object value) => value switch
        {
            Object gone when gone == null => JValue.CreateNull(),
            GameObject found when found.scene.IsValid() => World.PathOf(found.transform),
            Component found when found.gameObject.scene.IsValid() => World.PathOf(found.transform),
            Object asset => asset.name,
            Vector2 v => new JObject { ["x"] = v.x, ["y"] = v.y },
            Vector3 v => new JObject { ["x"] = v.x, ["y"] = v.y, ["z"] = v.z },
            Vector4 v => new JObject { ["x"] = v.x, ["y"] = v.y, ["z"] = v.z, ["w"] = v.w },
            Quaternion q => new JObject { ["x"] = q.x, ["y"] = q.y, ["z"] = q.z, ["w"] = q.w },
            Color c => new JObject { ["r"] = c.r, ["g"] = c.g, ["b"] = c.b, ["a"] = c.a },
            Color32 c => new JObject { ["r"] = c.r, ["g"] = c.g, ["b"] = c.b, ["a"] = c.a },
            Vector2Int v => new JObject { ["x"] = v.x, ["y"] = v.y },
            Vector3Int v => new JObject { ["x"] = v.x, ["y"] = v.y, ["z"] = v.z },
            Bounds b => new JObject { ["center"] = Leaf(b.center), ["size"] = Leaf(b.size) },
            // Unity's other types have properties that compute without end, or log errors when asked at the wrong time.
            _ when Types.IsBuiltIn(value.GetType()) => Text(value),
            _ => null,
        };

        // Most of them print only the name of their type.
        static JToken Text(object value) => value.ToString() == value.GetType().ToString() ? Dump.Opaque(value) : (JToken)value.ToString();

        public override bool Shows(MemberInfo member, object owner)
        {
            var declarer = member.DeclaringType;
            if (!Types.IsBuiltIn(declarer))
                return true;
            if (declarer.IsAssignableFrom(typeof(MonoBehaviour)))
                return member.Name == "enabled" && Types.IsBuiltIn(owner.GetType());
            // An agent that is off its NavMesh logs an error when asked about its path.
            if (owner is UnityEngine.AI.NavMeshAgent { isOnNavMesh: false } && member.Name is "remainingDistance" or "isStopped")
                return false;
            return member is PropertyInfo && !Instantiating.Contains(member.Name);
        }

        public override object Read(JToken given, Type type, string name)
        {
            if (!typeof(Object).IsAssignableFrom(type) || given?.Type != JTokenType.String)
                return base.Read(given, type, name);
            var path = (string)given;
            if (path.StartsWith("Assets/", StringComparison.Ordinal))
                return Bridge.Host.LoadAsset(path, type);
            return type == typeof(GameObject) ? World.Find(path) : World.Component(path, type.FullName);
        }
    }
}
