using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Brewrun.Core;
using UnityEngine;

namespace Brewrun.Runtime
{
    /// <summary>Finds component types by name.</summary>
    static class Types
    {
        static ILookup<string, Type> components;

        public static IEnumerable<Assembly> Assemblies() => AppDomain.CurrentDomain.GetAssemblies().Where(assembly => !assembly.IsDynamic);

        public static IEnumerable<Type> In(Assembly assembly)
        {
            try
            {
                return assembly.GetTypes();
            }
            catch (ReflectionTypeLoadException partial)
            {
                return partial.Types.Where(type => type != null);
            }
        }

        /// <summary>Whether the type, or one of its bases, has this simple, full or assembly-qualified name.</summary>
        public static bool IsNamed(Type type, string name) => type != null && (type.Name == name || type.FullName == name.Split(',')[0] || IsNamed(type.BaseType, name));

        // An array has the namespace of its items.
        public static bool IsBuiltIn(Type type) => !type.IsArray && type.Namespace?.Split('.')[0] is "UnityEngine" or "UnityEditor" or "TMPro";

        /// <summary>A type that can be added to an object. As in Gamebrew, Unity's own wins a clash.</summary>
        public static Type Addable(string name)
        {
            components ??= Assemblies().SelectMany(In).Where(type => typeof(Component).IsAssignableFrom(type) && !type.IsAbstract && !type.ContainsGenericParameters)
                .SelectMany(type => new[] { type.Name, type.FullName }.Distinct(), (type, key) => (type, key)).ToLookup(pair => pair.key, pair => pair.type);
            var found = components[name.Split(',')[0]].OrderByDescending(IsBuiltIn).ToList();
            if (found.Count > 1 && !IsBuiltIn(found[0]))
                throw new Refusal(Refusal.Ambiguous, $"{name} could be any of: {string.Join(", ", found)}");
            return found.FirstOrDefault() ?? throw new Refusal(Refusal.NotFound, "unknown component type: " + name);
        }
    }
}
