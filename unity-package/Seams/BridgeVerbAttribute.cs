using System;
using UnityEngine.Scripting;

namespace Brewrun
{
    /// <summary>
    /// Makes a static method a verb, run on the main thread. Its parameters are the verb's arguments, and what it
    /// returns is the reply. A verb that takes several frames returns IEnumerator: it yields null to wait, then its reply.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class BridgeVerbAttribute : PreserveAttribute
    {
        public BridgeVerbAttribute(string name, string description = "")
        {
            Name = name;
            Description = description;
        }

        public string Name { get; }
        public string Description { get; }

        /// <summary>Refuse the verb outside Play Mode.</summary>
        public bool NeedsPlayMode { get; set; }

        /// <summary>Let the game run a whole frame before replying, so that its reaction, and any error, is part of the step.</summary>
        public bool Settles { get; set; }
    }
}
