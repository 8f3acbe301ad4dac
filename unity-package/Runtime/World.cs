using System;
using System.Collections.Generic;
using System.Linq;
using Brewrun.Core;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Brewrun.Runtime
{
    /// <summary>Finds objects in every loaded scene. A path that fits several is refused, where Gamebrew takes the first.</summary>
    static class World
    {
        public static IEnumerable<Scene> Scenes()
        {
            var scenes = Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt).Where(scene => scene.isLoaded);
            return Driver.KeptScene is { } kept ? scenes.Append(kept) : scenes;
        }

        public static IEnumerable<Transform> Roots(Scene scene) => scene.GetRootGameObjects().Where(root => !Driver.Owns(root)).Select(root => root.transform);

        /// <summary>The children of an object, or the roots for null.</summary>
        public static IEnumerable<Transform> Children(Transform parent) =>
            parent == null ? Scenes().SelectMany(Roots) : Enumerable.Range(0, parent.childCount).Select(parent.GetChild);

        public static string[] Parts(string path) => path.Split('/', StringSplitOptions.RemoveEmptyEntries);

        /// <summary>Every object that the path fits. "Crate[1]" is the second of the siblings named Crate.</summary>
        public static List<Transform> Matching(string path)
        {
            Refusal.Require(Parts(path).Length > 0, "path is required");
            var found = new List<Transform> { null };
            foreach (var part in Parts(path))
                found = found.SelectMany(parent => Named(Children(parent).ToList(), part)).ToList();
            return found;
        }

        static IEnumerable<Transform> Named(List<Transform> siblings, string part)
        {
            var exact = siblings.FindAll(sibling => sibling.name == part);
            var bracket = part.LastIndexOf('[');
            if (exact.Count > 0 || bracket < 1 || !part.EndsWith(']') || !int.TryParse(part[(bracket + 1)..^1], out var index) || index < 0)
                return exact;
            return siblings.Where(sibling => sibling.name == part[..bracket]).Skip(index).Take(1);
        }

        public static GameObject Find(string path)
        {
            var found = Matching(path);
            if (found.Count > 1)
                throw new Refusal(Refusal.Ambiguous, $"{found.Count} objects fit {path}: {string.Join(", ", found.Take(5).Select(PathOf))}");
            return found.Count == 1 ? found[0].gameObject : throw new Refusal(Refusal.NotFound, "not found: " + path);
        }

        /// <summary>A path that finds this object alone.</summary>
        public static string PathOf(Transform target)
        {
            var name = target.name;
            var namesakes = Children(target.parent).Where(sibling => sibling.name == name).ToList();
            var part = namesakes.Count > 1 ? $"{name}[{namesakes.IndexOf(target)}]" : name;
            return target.parent == null ? part : PathOf(target.parent) + "/" + part;
        }

        public static List<Component> Components(GameObject owner, string type)
        {
            var found = owner.GetComponents<Component>().Where(component => component != null && Types.IsNamed(component.GetType(), type)).ToList();
            if (found.Count == 0)
                throw new Refusal(Refusal.NotFound, $"{PathOf(owner.transform)} has no component of type {type}");
            var exact = found.FindAll(component => component.GetType().FullName == type);
            return exact.Count > 0 ? exact : found;
        }

        public static Component Component(string path, string type)
        {
            var found = Components(Find(path), type);
            return found.Count == 1 ? found[0] : throw new Refusal(Refusal.Ambiguous, $"{path} has {found.Count} components of type {type}");
        }

        /// <summary>Components of a class or interface, in hierarchy order.</summary>
        public static IEnumerable<T> All<T>(bool includeInactive = false) =>
            Children(null).Where(root => includeInactive || root.gameObject.activeInHierarchy).SelectMany(root => root.GetComponentsInChildren<T>(includeInactive))
                .Where(found => found != null && (includeInactive || !(found is Behaviour behaviour) || behaviour.enabled));

        /// <summary>The game's one implementation of a seam, or null.</summary>
        public static T Seam<T>() where T : class
        {
            var found = All<T>().Take(2).ToList();
            return found.Count < 2 ? found.FirstOrDefault() : throw new Refusal(Refusal.Ambiguous, $"more than one {typeof(T).Name} is active");
        }

        public static bool IsReady() => All<IReadiness>().All(part => part.IsReady);

        public static System.Numerics.Vector3 Plain(this Vector3 v) => new System.Numerics.Vector3(v.x, v.y, v.z);

        public static Vector3 ToUnity(this System.Numerics.Vector3 v) => new Vector3(v.X, v.Y, v.Z);

        public static float Planar(Vector3 a, Vector3 b) => Walk.Planar(a.Plain(), b.Plain());
    }
}
