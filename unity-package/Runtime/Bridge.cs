using System;
using System.Collections.Generic;
using System.Globalization;
using Brewrun.Core;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.Scripting;

[assembly: AlwaysLinkAssembly]

namespace Brewrun.Runtime
{
    /// <summary>The one bridge of this process.</summary>
    public static class Bridge
    {
        static readonly List<Action> NextTick = new List<Action>();
        static volatile bool playing, paused;
        static Server server;

        public static Host Host { get; private set; }
        public static LogBook Log { get; private set; }
        public static ProjectFiles Files { get; private set; }
        public static Router Router { get; private set; }
        public static IReadOnlyDictionary<string, Verb> Verbs { get; private set; }
        public static Codec Codec { get; } = new UnityCodec();
        public static bool IsRunning => server != null;
        public static string Url => server?.Url;
        public static int Port => server.Port;

        /// <summary>What a caller needs to follow the log and Play Mode, as of the last tick. Any thread may ask.</summary>
        public static JObject Pulse() => new JObject { ["logCursor"] = Log.Cursor, ["playing"] = playing, ["paused"] = paused };

        /// <summary>The port that brewrun chose, if it launched this process.</summary>
        public static int? LaunchPort =>
            int.TryParse(Environment.GetEnvironmentVariable("BREWRUN_UNITY_PORT"), NumberStyles.None, CultureInfo.InvariantCulture, out var port) ? port : null;

        public static string LaunchToken => Environment.GetEnvironmentVariable("BREWRUN_UNITY_TOKEN") is { Length: > 0 } token ? token : null;

        /// <summary>Begins following the console, so that errors from before the bridge starts are seen too.</summary>
        public static void Install(Host host, string savedLog)
        {
            Host = host;
            Files = new ProjectFiles(host.Root);
            Log = new LogBook(savedLog);
            Application.logMessageReceivedThreaded += (message, stack, type) => Log.Add(type.ToString().ToLowerInvariant(), message, stack);
        }

        /// <param name="token">Null lets in any local program.</param>
        public static void Start(int port, string token)
        {
            Verbs ??= VerbCatalogue.Discover();
            (playing, paused) = (Application.isPlaying, Host.IsPaused);
            Router = new Router(Verbs, Codec, Pulse);
            Router.Main.Finished += PlaytestVerbs.Record;
            server = new Server(Router, port, token);
        }

        public static void Stop()
        {
            server?.Dispose();
            server = null;
        }

        /// <summary>Runs an action outside any verb, once the current one has replied.</summary>
        public static void Later(Action action) => NextTick.Add(action);

        /// <summary>The main thread's turn: each frame while playing, and otherwise each Editor update.</summary>
        public static void Tick()
        {
            while (NextTick.Count > 0)
            {
                var action = NextTick[0];
                NextTick.RemoveAt(0);
                action();
            }
            if (!IsRunning)
                return;
            (playing, paused) = (Application.isPlaying, Host.IsPaused);
            if (playing && !Host.IsChanging)
                Driver.Ensure();
            WalkVerbs.Tick();
            Router.Main.Pump();
        }

        // A player listens only when it is launched to, and never without a token.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void InstallInPlayer()
        {
            if (!Application.isEditor && LaunchPort != null && LaunchToken != null)
                Install(new Host(), null);
        }

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.AfterSceneLoad)]
        static void StartInPlayer()
        {
            if (Application.isEditor || Host == null)
                return;
            Start(LaunchPort.Value, LaunchToken);
            Driver.Ensure();
            Application.quitting += Stop;
        }
    }
}
