using System.Linq;
using System.Reflection;
using Brewrun.Core;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace Brewrun.Runtime
{
    /// <summary>Components, by reflection.</summary>
    static class ComponentVerbs
    {
        [BridgeVerb("component.add", "Adds a component, unless the object has one.")]
        static object Add(GameObject path, string type)
        {
            var wanted = Types.Addable(type);
            if (path.GetComponent(wanted) == null && ObjectVerbs.Changing(path).AddComponent(wanted) == null)
                throw new Refusal(Refusal.Failed, $"Unity would not add {wanted.Name}");
            return new { path, type = wanted.Name };
        }

        [BridgeVerb("component.getProperty", "Reads a field or property, or a path through them such as bag.items.0.")]
        static object Get(string path, string type, string member) => new { value = Members.Get(World.Component(path, type), member) };

        [BridgeVerb("component.setProperty", "Writes a field or property, or a path through them.", Settles = true)]
        static void Set(string path, string type, string member, JToken value = null) =>
            Members.Set(ObjectVerbs.Changing(World.Component(path, type)), member, wanted => Bridge.Codec.Read(value, wanted, member));

        [BridgeVerb("component.callMethod", "Calls a method with a list of arguments.", Settles = true)]
        static object Call(string path, string type, string method, JArray args = null)
        {
            args ??= new JArray();
            var component = World.Component(path, type);
            var fitting = Members.Of(component.GetType()).OfType<MethodInfo>()
                .Where(found => found.Name == method && !found.ContainsGenericParameters && found.GetParameters().Length == args.Count)
                .GroupBy(found => found.ToString(), (_, overrides) => overrides.First()).ToList();
            if (fitting.Count == 0)
                throw new Refusal(Refusal.NoMember, $"method '{method}' with {args.Count} arguments not found on {component.GetType().Name}");
            if (fitting.Count > 1)
                throw new Refusal(Refusal.Ambiguous, $"{method} could be any of: {string.Join("; ", fitting)}");
            var values = fitting[0].GetParameters().Zip(args, (parameter, given) => Bridge.Codec.Read(given, parameter.ParameterType, parameter.Name)).ToArray();
            return new { result = fitting[0].Invoke(ObjectVerbs.Changing(component), values) };
        }

        [BridgeVerb("debug.dumpComponent", "Dumps a component, found by its type or by path and component.")]
        static object DumpComponent(string type = null, int index = 0, GameObject path = null, string component = null, string[] fields = null, int depth = 4, bool properties = true)
        {
            Refusal.Require(type != null || path != null && component != null, "type, or path and component, are required");
            Refusal.Require(depth >= 1 && depth <= Codec.MaxDepth, $"depth must be from 1 to {Codec.MaxDepth}");
            var found = path != null
                ? World.Components(path, component ?? type)
                : World.All<Component>(includeInactive: true).Where(candidate => candidate != null && Types.IsNamed(candidate.GetType(), type)).ToList();
            if (found.Count == 0)
                throw new Refusal(Refusal.NotFound, "no live instance of " + type);
            Refusal.Require(index >= 0 && index < found.Count, $"index must be below {found.Count}");
            return new
            {
                type = found[index].GetType().FullName, instanceCount = found.Count, index, found[index].gameObject,
                fields = new Dump(Bridge.Codec, depth, properties).Fields(found[index], fields),
            };
        }
    }
}
