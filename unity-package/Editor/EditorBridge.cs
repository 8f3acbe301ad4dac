using System;
using System.Security.Cryptography;
using Brewrun.Runtime;
using UnityEditor;
using UnityEngine;

namespace Brewrun.Editor
{
    /// <summary>Keeps the bridge going in the Editor, from one script reload to the next.</summary>
    [InitializeOnLoad]
    static class EditorBridge
    {
        const string Wanted = "Brewrun.Wanted", Token = "Brewrun.Token", Port = "Brewrun.Port", Log = "Brewrun.Log", Reloads = "Brewrun.Reloads";
        const double ControlSeconds = 0.25;
        const int MostAttempts = 8;

        static double nextCheck;
        static int attempts;

        static EditorBridge()
        {
            if (AssetDatabase.IsAssetImportWorkerProcess())
                return; // it loads the same scripts, and would take the port
            var reloads = SessionState.GetInt(Reloads, -1) + 1;
            SessionState.SetInt(Reloads, reloads);
            Bridge.Install(new EditorHost(reloads), SessionState.GetString(Log, ""));
            EditorApplication.update += Update;
            EditorApplication.quitting += Bridge.Stop;
            AssemblyReloadEvents.beforeAssemblyReload += () =>
            {
                Bridge.Stop();
                SessionState.SetString(Log, Bridge.Log.Save());
            };
            if (reloads == 0)
                Attempt(() => SessionState.SetBool(Wanted, Bridge.LaunchPort != null || Bridge.Files.ReadSettings().AutoStart), last: true);
        }

        [MenuItem("Tools/brewrun/Start Bridge")]
        static void SwitchOn()
        {
            SessionState.SetBool(Wanted, true);
            attempts = 0;
        }

        [MenuItem("Tools/brewrun/Stop Bridge")]
        public static void SwitchOff()
        {
            SessionState.SetBool(Wanted, false);
            SessionState.SetInt(Port, 0);
            Bridge.Later(Bridge.Stop);
        }

        static void Update()
        {
            if (EditorApplication.timeSinceStartup >= nextCheck)
            {
                nextCheck = EditorApplication.timeSinceStartup + ControlSeconds;
                Obey(Bridge.Files.TakeControl());
            }
            if (!Driver.IsDriving)
                Bridge.Tick();
        }

        static void Obey(bool? start)
        {
            if (start == true)
                SwitchOn();
            else if (start == false)
                SwitchOff();
            // The last domain's socket may take a moment to close.
            if (!Bridge.IsRunning && SessionState.GetBool(Wanted, false))
                Attempt(Start, last: ++attempts >= MostAttempts);
        }

        static void Attempt(Action action, bool last)
        {
            try
            {
                action();
            }
            catch (Exception error)
            {
                Bridge.Stop();
                if (!last)
                    return;
                SessionState.SetBool(Wanted, false);
                Debug.LogError($"brewrun: the bridge did not start: {error.Message} Its settings are in ProjectSettings/Brewrun.json.");
            }
        }

        static void Start()
        {
            var settings = Bridge.Files.ReadSettings();
            var token = Bridge.LaunchToken ?? (settings.RequireToken ? SessionToken() : null);
            Bridge.Start(Bridge.LaunchPort ?? (settings.Port == 0 ? SessionState.GetInt(Port, 0) : settings.Port), token);
            SessionState.SetInt(Port, Bridge.Port);
            Bridge.Files.Announce(Bridge.Url, token);
        }

        static string SessionToken()
        {
            if (SessionState.GetString(Token, "").Length == 0)
            {
                var bytes = new byte[24];
                RandomNumberGenerator.Fill(bytes);
                SessionState.SetString(Token, BitConverter.ToString(bytes).Replace("-", ""));
            }
            return SessionState.GetString(Token, "");
        }
    }
}
