using System;
using System.Collections;
using System.Linq;
using System.Reflection;
using Newtonsoft.Json.Linq;

namespace Brewrun.Core
{
    /// <summary>A static method that callers run by name.</summary>
    public sealed class Verb
    {
        // Gamebrew's clients send these to verbs that have no use for them.
        static readonly string[] Tolerated = { "timeoutMs", "pacedStepMs" };

        readonly MethodInfo method;
        readonly ParameterInfo[] parameters;

        public Verb(string name, string description, MethodInfo method)
        {
            Name = name;
            Description = description;
            this.method = method;
            parameters = method.GetParameters();
        }

        public string Name { get; }
        public string Description { get; }

        /// <summary>Runs on the caller's thread, and so answers while the main thread is frozen.</summary>
        public bool AnyThread { get; set; }

        /// <summary>Wraps a run, for what must come before or after it.</summary>
        public Func<IEnumerator, IEnumerator> Around { get; set; } = run => run;

        /// <summary>The verb as a coroutine: it yields null to wait, and last its reply.</summary>
        /// <param name="strict">Refuse unknown arguments, which Gamebrew's clients expect to be ignored.</param>
        public IEnumerator Run(JObject args, bool strict, Codec codec) => Around(Invoke(args, strict, codec));

        IEnumerator Invoke(JObject args, bool strict, Codec codec)
        {
            var names = parameters.Select(parameter => parameter.Name).ToArray();
            var unknown = args.Properties().Select(given => given.Name).Except(names).Except(Tolerated).FirstOrDefault();
            Refusal.Require(!strict || unknown == null, $"there is no argument '{unknown}'; the arguments are: {string.Join(", ", names)}");

            var result = method.Invoke(null, parameters.Select(parameter => Bind(parameter, args[parameter.Name], codec)).ToArray());
            if (result is IEnumerator coroutine)
            {
                using var cleanup = coroutine as IDisposable;
                while (coroutine.MoveNext() && coroutine.Current == null)
                    yield return null;
                result = coroutine.Current;
            }
            var reply = codec.Reply(result);
            // A Task or a WaitForSeconds means that the verb's work is not done.
            if (reply[Dump.ErrorKey] is { } why)
                throw new Refusal(Refusal.Failed, $"its reply cannot be written, as {why}. To wait, a verb must return IEnumerator and yield null");
            yield return reply;
        }

        static object Bind(ParameterInfo parameter, JToken given, Codec codec)
        {
            if (given != null && given.Type != JTokenType.Null)
                return codec.Read(given, parameter.ParameterType, parameter.Name);
            Refusal.Require(parameter.HasDefaultValue, $"{parameter.Name} is required");
            return parameter.DefaultValue;
        }
    }
}
