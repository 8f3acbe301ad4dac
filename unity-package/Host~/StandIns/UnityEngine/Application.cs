using System;
using System.Diagnostics;
using System.IO;
using System.Linq;

namespace UnityEngine
{
    public enum LogType { Error, Assert, Warning, Log, Exception }
    public enum RuntimeInitializeLoadType { AfterSceneLoad = 0, SubsystemRegistration = 4 }

    public sealed class SerializeField : Attribute { }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }

    public class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) => this.loadType = loadType;
        public RuntimeInitializeLoadType loadType { get; }
    }

    public class AsyncOperation { public bool isDone => true; }
    public sealed class WaitForSeconds { public WaitForSeconds(float seconds) { } }

    public class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);

        internal static bool Playing;

        public static event LogCallback logMessageReceivedThreaded;
        public static event Action quitting;

        public static bool isPlaying
        {
            get
            {
                Loop.RequireMainThread();
                return Playing;
            }
        }

        public static bool isEditor { get; internal set; }
        public static bool isFocused => false;
        public static bool runInBackground { get; set; }
        public static string unityVersion => "stand-in";
        public static string persistentDataPath { get; internal set; }
        public static string dataPath => Path.Combine(persistentDataPath, "Assets");

        public static bool CanStreamedLevelBeLoaded(string levelName) => File.Exists(Path.Combine(persistentDataPath, levelName));

        internal static void Quit() => Loop.Guard(quitting);
        internal static void ForgetScripts() => (logMessageReceivedThreaded, quitting) = (null, null);

        internal static void Write(object message, string stack, LogType type)
        {
            Console.WriteLine($"{type}: {message}");
            logMessageReceivedThreaded?.Invoke(message.ToString(), stack, type);
        }
    }

    public class Debug
    {
        public static void Log(object message) => Application.Write(message, "", LogType.Log);
        public static void LogError(object message) => Application.Write(message, "", LogType.Error);
        public static void LogException(Exception exception) => Application.Write($"{exception.GetType().Name}: {exception.Message}", exception.StackTrace, LogType.Exception);
    }

    public class Time
    {
        static readonly Stopwatch Started = Stopwatch.StartNew();

        public static int frameCount { get; internal set; }
        public static float timeScale { get; set; } = 1;
        public static float unscaledDeltaTime => 1 / 60f;
        public static float deltaTime => unscaledDeltaTime * timeScale;
        public static float realtimeSinceStartup => (float)Started.Elapsed.TotalSeconds;
    }

    public sealed class Screen
    {
        public static int width => 480;
        public static int height => 270;
    }
}

namespace UnityEngine.Scripting
{
    public class PreserveAttribute : Attribute { }
    public class AlwaysLinkAssemblyAttribute : Attribute { }
}

namespace UnityEngine.SceneManagement
{
    /// <summary>The one open scene, or else DontDestroyOnLoad.</summary>
    public struct Scene
    {
        internal static string Open;
        internal static bool Dirty;
        internal bool Kept;

        public string path => Open;
        public string name => Path.GetFileNameWithoutExtension(Open);
        public bool isLoaded => true;
        public bool isDirty => Dirty;
        public bool IsValid() => true;

        public GameObject[] GetRootGameObjects()
        {
            Loop.RequireMainThread();
            var kept = Kept;
            return Loop.Roots.Select(root => root.gameObject).Where(root => root.Kept == kept).ToArray();
        }
    }

    public class SceneManager
    {
        public static int sceneCount => 1;
        public static Scene GetActiveScene() => default;
        public static Scene GetSceneAt(int index) => default;

        public static AsyncOperation LoadSceneAsync(string sceneName)
        {
            Loop.Load(sceneName, keep: true);
            return new AsyncOperation();
        }
    }
}
