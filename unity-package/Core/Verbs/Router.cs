using System;
using System.Collections.Generic;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Brewrun.Core
{
    /// <summary>Turns a request into a run of a verb, and that into a reply.</summary>
    public sealed class Router
    {
        const int RememberedIds = 128, CallerCheckMs = 100;

        readonly IReadOnlyDictionary<string, Verb> verbs;
        readonly Codec codec;
        readonly Func<JObject> pulse;
        readonly Dictionary<string, Job> byId = new Dictionary<string, Job>();
        readonly Queue<string> ids = new Queue<string>();

        /// <param name="pulse">What goes with each reply, to save the caller asking. Any thread calls it.</param>
        public Router(IReadOnlyDictionary<string, Verb> verbs, Codec codec, Func<JObject> pulse)
        {
            this.verbs = verbs;
            this.codec = codec;
            this.pulse = pulse;
        }

        public MainThread Main { get; } = new MainThread();

        internal void Close() => Main.Close();

        /// <returns>The reply, or null to hang up without one.</returns>
        internal JObject Handle(string body, Func<bool> callerHasGone)
        {
            var request = Parse(body);
            var id = (request["id"] as JValue)?.Value?.ToString();
            var command = (request["command"] as JValue)?.Value as string;
            if (string.IsNullOrEmpty(command))
                return new Refusal(Refusal.BadRequest, "missing command").ToReply();
            if (!verbs.TryGetValue(command, out var verb))
                return new Refusal(Refusal.UnknownCommand, "unknown command: " + command).ToReply();

            var args = request["args"] as JObject ?? new JObject();
            var fresh = new Job(command, verb.Run(args, strict: id != null, codec), callerHasGone);
            // Taking an image again is harmless, and remembering it is not cheap.
            var job = id == null || args.ContainsKey("inline") ? fresh : Remember(id, fresh);
            if (job == fresh && verb.AnyThread)
                job.Step();
            else if (job == fresh)
                Main.Add(job);
            while (!job.Await(CallerCheckMs))
            {
                if (callerHasGone())
                    return null;
            }
            return id == null ? ForGamebrew(job.Reply) : new JObject(job.Reply) { ["id"] = id, ["pulse"] = pulse() };
        }

        // Its clients take a dropped connection for a reload, and any error for a failure.
        static JObject ForGamebrew(JObject reply) => (string)reply["code"] is Refusal.Reloading or Refusal.Interrupted ? null : reply;

        Job Remember(string id, Job job)
        {
            lock (byId)
            {
                if (byId.TryGetValue(id, out var earlier) && (earlier.Begun || !earlier.Done))
                    return earlier;
                if (earlier == null)
                    ids.Enqueue(id);
                if (ids.Count > RememberedIds)
                    byId.Remove(ids.Dequeue());
                return byId[id] = job;
            }
        }

        static JObject Parse(string body)
        {
            try
            {
                return string.IsNullOrWhiteSpace(body) ? new JObject() : Codec.Parse(body);
            }
            catch (JsonException error)
            {
                throw new Refusal(Refusal.BadRequest, "the request is not a JSON object: " + error.Message);
            }
        }
    }
}
