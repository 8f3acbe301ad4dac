using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Brewrun.Core;
using UnityEngine;

namespace Brewrun.Runtime
{
    /// <summary>Marks a verb that touches nothing of Unity's, and so needs no main thread.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class AnyThreadAttribute : Attribute { }

    /// <summary>Finds the package's verbs and the game's.</summary>
    static class VerbCatalogue
    {
        const BindingFlags Any = BindingFlags.Static | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        public static IReadOnlyDictionary<string, Verb> Discover()
        {
            var seams = typeof(BridgeVerbAttribute).Assembly.GetName().Name;
            var verbs = new SortedDictionary<string, Verb>(StringComparer.Ordinal);
            var users = Types.Assemblies().Where(assembly => assembly.GetReferencedAssemblies().Any(name => name.Name == seams));
            foreach (var method in users.SelectMany(Types.In).SelectMany(type => type.GetMethods(Any)))
            {
                if (!(method.GetCustomAttribute<BridgeVerbAttribute>() is { } marked))
                    continue;
                var verb = new Verb(marked.Name, marked.Description, method)
                {
                    AnyThread = method.IsDefined(typeof(AnyThreadAttribute)),
                    Around = run => Guarded(marked, run),
                };
                if (!method.IsStatic || !verbs.TryAdd(marked.Name, verb))
                    Debug.LogError($"brewrun: {method.DeclaringType}.{method.Name} cannot be the verb {marked.Name}: it must be static, and its name unique.");
            }
            return verbs;
        }

        static IEnumerator Guarded(BridgeVerbAttribute verb, IEnumerator run)
        {
            using var cleanup = run as IDisposable;
            do
            {
                if (verb.NeedsPlayMode && !Application.isPlaying)
                    throw new Refusal(Refusal.NotPlaying, $"Editor must be in Play Mode for {verb.Name}");
                if (verb.NeedsPlayMode && verb.Settles && Bridge.Host.IsPaused)
                    throw new Refusal(Refusal.Failed, "the Editor is paused, so the game cannot react");
                if (!run.MoveNext() || run.Current != null)
                    break;
                yield return null;
            }
            while (true);
            var reply = run.Current;
            for (var until = Time.frameCount + 2; verb.Settles && Application.isPlaying && !Bridge.Host.IsPaused && Time.frameCount < until;)
                yield return null;
            yield return reply;
        }
    }
}
