using System;
using System.Collections;
using System.Diagnostics;
using System.Linq;
using Brewrun.Core;
using UnityEngine;

namespace Brewrun.Runtime
{
    /// <summary>The bridge itself, the console and Play Mode.</summary>
    static class StatusVerbs
    {
        const string Version = "0.1.0";
        const int FrozenAfterMs = 2000;

        static readonly Type[] Seams =
        {
            typeof(ILocomotor), typeof(ICameraRig), typeof(INavMeshBaker), typeof(IChoiceProvider), typeof(IGameClock), typeof(IGameReset), typeof(IReadiness),
        };

        [BridgeVerb("ping", "Answers even while the main thread is frozen."), AnyThread]
        static object Ping() => new { pong = true };

        [BridgeVerb("bridge.health", "Says whether the main thread is ticking, without waiting for it."), AnyThread]
        static object Health()
        {
            var sinceTickMs = (long)Bridge.Router.Main.SinceLastPump.TotalMilliseconds;
            return new { frozen = sinceTickMs > FrozenAfterMs, sinceTickMs };
        }

        [BridgeVerb("bridge.hello", "Names this bridge, its verbs and the seams that the game provides.")]
        static object Hello()
        {
            var scripts = World.All<MonoBehaviour>().ToList();
            return new
            {
                version = Version, Application.unityVersion, project = Bridge.Files.Root, editor = Bridge.Host.IsEditor, reloads = Bridge.Host.Reloads,
                verbs = Bridge.Verbs.Values.Select(verb => new { name = verb.Name, description = verb.Description }).ToList(),
                seams = Seams.Where(seam => scripts.Exists(seam.IsInstanceOfType)).Select(seam => seam.Name).ToList(),
            };
        }

        [BridgeVerb("editor.getBridgeStatus", "Answers once the main thread ticks.")]
        static object Status() => new { isRunning = true, url = Bridge.Url };

        [BridgeVerb("editor.stopBridge", "Stops the bridge, after replying.")]
        static object Stop()
        {
            Bridge.Later(Bridge.Host.SwitchOff);
            return new { isRunning = false, changed = true, url = Bridge.Url };
        }

        [BridgeVerb("editor.isFocused", "Says whether Unity is the active application.")]
        static object IsFocused() => new { focused = Bridge.Host.IsFocused };

        [BridgeVerb("editor.getConsoleLogs", "Returns the last entries of a type, after the cursor `since`."), AnyThread]
        static object Logs(int count = 50, string type = "all", long since = 0) => Photo.With(Bridge.Log.Read(since, type.ToLowerInvariant(), count), Bridge.Pulse());

        static bool IsChanging => Bridge.Host.IsChanging || Application.isPlaying && !World.IsReady();

        [BridgeVerb("editor.getPlayMode", "Says whether the game is playing, paused, or on its way.")]
        static object PlayMode() => new { Application.isPlaying, isPaused = Bridge.Host.IsPaused, isChanging = IsChanging };

        [BridgeVerb("editor.setPlayMode", "Enters or leaves Play Mode. A reload on the way cuts the wait short.")]
        static IEnumerator SetPlayMode(bool playing, bool wait = true, int timeoutMs = 30_000)
        {
            Refusal.Require(timeoutMs >= 1, "timeoutMs must be at least 1");
            var wasPlaying = Application.isPlaying;
            if (wasPlaying != playing)
                Bridge.Host.SetPlaying(playing);
            for (var clock = Stopwatch.StartNew(); wait && (Application.isPlaying != playing || IsChanging);)
            {
                if (clock.ElapsedMilliseconds > timeoutMs)
                    throw new Refusal(Refusal.Failed, $"Play Mode did not reach {(playing ? "playing" : "stopped")} in {timeoutMs} ms");
                yield return null;
            }
            yield return new { Application.isPlaying, isPaused = Bridge.Host.IsPaused, wasPlaying, changed = wasPlaying != playing, isChanging = Application.isPlaying != playing };
        }
    }
}
