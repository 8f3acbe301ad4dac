using System;
using System.Collections;
using System.IO;
using System.Threading;
using Brewrun;
using UnityEngine;

namespace Cellar
{
    /// <summary>Verbs that make things go wrong.</summary>
    static class Mishaps
    {
        [BridgeVerb("mishap.freeze", "Blocks the main thread until the project has a file named thaw.")]
        static void Freeze()
        {
            Debug.Log("frozen");
            while (!File.Exists(Path.Combine(Application.persistentDataPath, "thaw")))
                Thread.Sleep(5);
        }

        [BridgeVerb("mishap.crash", "Ends the process.")]
        static void Crash() => Environment.Exit(9);

        [BridgeVerb("mishap.chatter", "Logs an error, and then buries it.")]
        static void Chatter(int lines)
        {
            Debug.LogError("the cask leaks");
            for (var line = 0; line < lines; line++)
                Debug.Log("drip");
        }

        [BridgeVerb("mishap.nap", "Waits as a coroutine would, which a verb cannot.")]
        static IEnumerator Nap()
        {
            yield return new WaitForSeconds(1);
        }

#if UNITY_EDITOR
        [BridgeVerb("mishap.reload", "Counts a run in the file runs, and is cut short by a reload.")]
        static IEnumerator Reload()
        {
            File.AppendAllText(Path.Combine(Application.persistentDataPath, "runs"), "x");
            UnityEditor.EditorApplication.isCompiling = true;
            while (true)
                yield return null;
        }

        [BridgeVerb("mishap.pause", "Pauses the Editor, as Debug.Break does.")]
        static IEnumerator Pause()
        {
            UnityEditor.EditorApplication.isPaused = true;
            yield return null;
        }

        [BridgeVerb("mishap.stop", "Leaves Play Mode, as a person at the Editor might.")]
        static IEnumerator Stop()
        {
            for (UnityEditor.EditorApplication.isPlaying = false; Application.isPlaying;)
                yield return null;
        }
#endif
    }
}
