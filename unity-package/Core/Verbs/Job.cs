using System;
using System.Collections;
using System.Threading.Tasks;
using Newtonsoft.Json.Linq;

namespace Brewrun.Core
{
    /// <summary>One run of a verb.</summary>
    sealed class Job
    {
        readonly TaskCompletionSource<JObject> reply = new TaskCompletionSource<JObject>();
        readonly IEnumerator run;

        public Job(string verb, IEnumerator run, Func<bool> callerHasGone)
        {
            Verb = verb;
            this.run = run;
            CallerHasGone = callerHasGone;
        }

        public string Verb { get; }
        public Func<bool> CallerHasGone { get; }
        public bool Begun { get; private set; }
        public bool Done => reply.Task.IsCompleted;

        /// <summary>Blocks until there is one.</summary>
        public JObject Reply => reply.Task.Result;

        public bool Await(int milliseconds) => reply.Task.Wait(milliseconds);

        /// <summary>Runs the verb until it next waits.</summary>
        public void Step()
        {
            Begun = true;
            try
            {
                if (!run.MoveNext() || run.Current != null)
                    Finish(new JObject { ["ok"] = true, ["data"] = run.Current as JToken ?? new JObject() });
            }
            catch (Exception error)
            {
                Finish(Refusal.From(error).ToReply());
            }
        }

        public void Abort(string why) => Finish(new Refusal(Begun ? Refusal.Interrupted : Refusal.Reloading, why).ToReply());

        // Disposing runs the verb's finally blocks, which let go of held keys and the like.
        void Finish(JObject outcome)
        {
            try
            {
                (run as IDisposable)?.Dispose();
            }
            catch (Exception error)
            {
                outcome = Refusal.From(error).ToReply();
            }
            reply.TrySetResult(outcome);
        }
    }
}
