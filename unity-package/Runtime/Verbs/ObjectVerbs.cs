using System;
using System.Collections;
using System.Linq;
using Brewrun.Core;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Brewrun.Runtime
{
    /// <summary>Scenes and the objects in them.</summary>
    static class ObjectVerbs
    {
        [BridgeVerb("scene.getHierarchy", "Lists the objects of every loaded scene.")]
        static object Hierarchy(int depth = 24) => new { scene = SceneManager.GetActiveScene().name, roots = Tree(null, Math.Min(depth, 200)) };

        static JArray Tree(Transform parent, int depth) => new JArray(World.Children(parent).Select(child => new JObject
        {
            ["name"] = child.name,
            ["active"] = child.gameObject.activeSelf,
            ["children"] = depth > 1 || child.childCount == 0 ? Tree(child, depth - 1) : null,
        }));

        [BridgeVerb("scene.open", "Opens a scene in place of the current ones.", Settles = true)]
        static IEnumerator Open(string path)
        {
            for (var opening = Bridge.Host.OpenScene(path); opening.MoveNext();)
                yield return null;
            yield return new { path, scene = SceneManager.GetActiveScene().name };
        }

        [BridgeVerb("gameobject.find", "Says whether a path names an object.")]
        static object Find(string path) => new { found = World.Matching(path).Count > 0, path };

        [BridgeVerb("gameobject.get", "Describes an object: where it is, its components and its children.")]
        static object Get(GameObject path)
        {
            var types = path.GetComponents<Component>().Where(component => component != null).Select(component => component.GetType()).ToList();
            return new
            {
                path.name, active = path.activeSelf, path.tag, path.layer, path.transform.position, path.transform.rotation, scale = path.transform.lossyScale,
                components = types.Select(type => type.Name).ToList(),
                scripts = types.Where(type => !Types.IsBuiltIn(type)).Select(type => type.FullName).ToList(),
                children = new JArray(World.Children(path.transform).Select(child => child.name)),
            };
        }

        [BridgeVerb("gameobject.create", "Makes an object, and any parents that it lacks.")]
        static object Create(string path)
        {
            var parts = World.Parts(path);
            Refusal.Require(parts.Length > 0, "path is required");
            Transform parent = null;
            for (var length = 1; length <= parts.Length; length++)
            {
                var prefix = string.Join("/", parts.Take(length));
                if (World.Matching(prefix).Count == 0)
                    Changing(new GameObject(parts[length - 1])).transform.SetParent(parent, false);
                parent = World.Find(prefix).transform;
            }
            return new { path = parent };
        }

        [BridgeVerb("gameobject.setActive", "Switches an object on or off.", Settles = true)]
        static object SetActive(GameObject path, bool active)
        {
            Changing(path).SetActive(active);
            return new { path, active };
        }

        [BridgeVerb("gameobject.rename", "Renames an object, and returns its new path.")]
        static object Rename(GameObject path, string name)
        {
            Refusal.Require(name.Length > 0 && !name.Contains('/'), "name must not be empty or hold a slash");
            Changing(path).name = name;
            return new { path };
        }

        [BridgeVerb("gameobject.reparent", "Moves an object under another, or to the root.")]
        static object Reparent(GameObject path, string parentPath = "")
        {
            if (parentPath.Length > 0 && World.Matching(parentPath).Count == 0)
                throw new Refusal(Refusal.NotFound, "parent not found: " + parentPath);
            var parent = parentPath.Length == 0 ? null : World.Find(parentPath).transform;
            Refusal.Require(parent == null || !parent.IsChildOf(path.transform), "parentPath must not be inside the object");
            Changing(path.transform).SetParent(parent, true);
            return new { path };
        }

        public static T Changing<T>(T changed) where T : UnityEngine.Object
        {
            Bridge.Host.Changing(changed);
            return changed;
        }
    }
}
