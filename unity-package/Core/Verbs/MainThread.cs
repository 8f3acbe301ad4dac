using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading;

namespace Brewrun.Core
{
    /// <summary>Hands verbs to the main thread, in the order that they came.</summary>
    public sealed class MainThread
    {
        const int MaxJobs = 256;
        const string ClosedMessage = "the bridge is stopping, or Unity is reloading its scripts";

        readonly List<Job> jobs = new List<Job>();
        long lastPump = Stopwatch.GetTimestamp();
        bool closed, pumping;

        /// <summary>Told each verb's name and its error, or null, on the main thread.</summary>
        public event Action<string, string> Finished;

        public TimeSpan SinceLastPump => TimeSpan.FromSeconds((Stopwatch.GetTimestamp() - Interlocked.Read(ref lastPump)) / (double)Stopwatch.Frequency);

        internal void Add(Job job)
        {
            lock (jobs)
            {
                if (closed || jobs.Count >= MaxJobs)
                    job.Abort(closed ? ClosedMessage : "too many verbs are waiting");
                else
                    jobs.Add(job);
            }
        }

        /// <summary>Gives each verb one step. The main thread calls it once a tick.</summary>
        public void Pump()
        {
            Interlocked.Exchange(ref lastPump, Stopwatch.GetTimestamp());
            if (pumping)
                return; // a verb has made the Editor tick
            pumping = true;
            try
            {
                foreach (var job in Pending())
                    Step(job);
            }
            finally
            {
                pumping = false;
            }
        }

        void Step(Job job)
        {
            if (job.Done)
                return;
            if (job.CallerHasGone())
                job.Abort("its caller has gone");
            else
                job.Step();
            if (job.Done)
                Finished?.Invoke(job.Verb, (string)job.Reply["error"]);
        }

        internal void Close()
        {
            lock (jobs)
                closed = true;
            foreach (var job in Pending())
                job.Abort(ClosedMessage);
        }

        Job[] Pending()
        {
            lock (jobs)
            {
                jobs.RemoveAll(job => job.Done);
                return jobs.Count == 0 ? Array.Empty<Job>() : jobs.ToArray();
            }
        }
    }
}
