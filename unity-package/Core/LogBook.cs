using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace Brewrun.Core
{
    /// <summary>The console, with a cursor. Errors are kept apart, so that chatter cannot push one out. Any thread may use it.</summary>
    public sealed class LogBook
    {
        const int Kept = 1000, MaxText = 8000;

        readonly object gate = new object();
        readonly Queue<JObject> errors = new Queue<JObject>(), others = new Queue<JObject>();
        long cursor, lastLostError;

        /// <param name="saved">What Save returned before a reload, or nothing.</param>
        public LogBook(string saved)
        {
            var state = string.IsNullOrEmpty(saved) ? new JObject() : Codec.Parse(saved);
            Process = (string)state["process"] ?? Guid.NewGuid().ToString("N");
            cursor = (long?)state["cursor"] ?? 0;
            lastLostError = (long?)state["lastLostError"] ?? 0;
            foreach (var entry in (state["logs"] ?? new JArray()).Cast<JObject>())
                Keep(entry);
        }

        /// <summary>Names this run of Unity, to which the cursor belongs.</summary>
        public string Process { get; }

        public long Cursor
        {
            get { lock (gate) return cursor; }
        }

        public static bool IsError(JToken entry) => (string)entry["type"] is "error" or "assert" or "exception";

        public void Add(string type, string message, string stack)
        {
            var entry = new JObject { ["type"] = type, ["message"] = Clip(message), ["timeMs"] = DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() };
            if (IsError(entry))
                entry["stack"] = Clip(stack);
            lock (gate)
            {
                entry["seq"] = ++cursor;
                Keep(entry);
            }
        }

        /// <summary>The last entries of a type, or of "all", after a cursor.</summary>
        public JObject Read(long since, string type = "all", int count = int.MaxValue)
        {
            lock (gate)
            {
                var entries = errors.Concat(others)
                    .Where(entry => (long)entry["seq"] > since && (type == "all" || type == (string)entry["type"]))
                    .OrderBy(entry => (long)entry["seq"]).TakeLast(count).Select(entry => entry.DeepClone());
                return new JObject { ["logs"] = new JArray(entries), ["cursor"] = cursor, ["lostErrors"] = lastLostError > since, ["process"] = Process };
            }
        }

        public string Save()
        {
            lock (gate)
            {
                var state = Read(0);
                state["lastLostError"] = lastLostError;
                return state.ToString(Newtonsoft.Json.Formatting.None);
            }
        }

        void Keep(JObject entry)
        {
            var queue = IsError(entry) ? errors : others;
            queue.Enqueue(entry);
            if (queue.Count > Kept && queue.Dequeue() is var lost && queue == errors)
                lastLostError = (long)lost["seq"];
        }

        static string Clip(string text) => text?.Length > MaxText ? text.Substring(0, MaxText) + "…" : text ?? "";
    }
}
