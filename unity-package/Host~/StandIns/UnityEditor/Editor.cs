using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityEditor
{
    public class InitializeOnLoadAttribute : Attribute { }

    public sealed class MenuItem : Attribute
    {
        public string menuItem;
        public MenuItem(string itemName) => menuItem = itemName;
    }

    public sealed class EditorApplication
    {
        public delegate void CallbackFunction();

        internal static readonly Dictionary<string, Action> Menu = new Dictionary<string, Action>();
        internal static bool WantsToPlay;

        public static CallbackFunction update;
        public static event Action quitting { add { } remove { } }

        public static bool isPlaying { get => Application.isPlaying; set => WantsToPlay = value && !EditorUtility.scriptCompilationFailed; }
        public static bool isPlayingOrWillChangePlaymode => WantsToPlay;
        public static bool isPaused { get; set; }
        public static bool isCompiling { get; internal set; }
        public static bool isUpdating => false;
        public static bool isFocused => false;
        public static double timeSinceStartup => Time.realtimeSinceStartup;

        public static bool ExecuteMenuItem(string menuItemPath)
        {
            Menu.GetValueOrDefault(menuItemPath)?.Invoke();
            return Menu.ContainsKey(menuItemPath);
        }
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload;

        /// <summary>Warns the scripts, and then forgets every callback that they left.</summary>
        internal static void Unload()
        {
            Loop.Guard(() => beforeAssemblyReload?.Invoke());
            (beforeAssemblyReload, EditorApplication.update) = (null, null);
            Application.ForgetScripts();
            Compilation.CompilationPipeline.ForgetScripts();
        }
    }

    public class SessionState
    {
        static readonly Dictionary<string, object> Values = new Dictionary<string, object>();

        public static bool GetBool(string key, bool defaultValue) => (bool)Values.GetValueOrDefault(key, defaultValue);
        public static int GetInt(string key, int defaultValue) => (int)Values.GetValueOrDefault(key, defaultValue);
        public static string GetString(string key, string defaultValue) => (string)Values.GetValueOrDefault(key, defaultValue);
        public static void SetBool(string key, bool value) => Values[key] = value;
        public static void SetInt(string key, int value) => Values[key] = value;
        public static void SetString(string key, string value) => Values[key] = value;
    }

    public class EditorUtility { public static bool scriptCompilationFailed { get; internal set; } }
    public class Undo { public static void RecordObject(UnityEngine.Object objectToUndo, string name) { } }

    public sealed class AssetDatabase
    {
        internal static string Script = "";

        public static bool IsAssetImportWorkerProcess() => false;
        public static UnityEngine.Object LoadAssetAtPath(string assetPath, Type type) => null;

        /// <summary>Starts compiling if Assets/Script.cs has changed.</summary>
        public static void Refresh()
        {
            var path = Path.Combine(Application.dataPath, "Script.cs");
            var text = File.Exists(path) ? File.ReadAllText(path) : "";
            EditorApplication.isCompiling |= text != Script;
            Script = text;
        }
    }
}

namespace UnityEditor.Compilation
{
    public enum CompilerMessageType { Error, Warning }

    public struct CompilerMessage
    {
        public string message;
        public CompilerMessageType type;
    }

    public static class CompilationPipeline
    {
        public static event Action<object> compilationStarted;
        public static event Action<string, CompilerMessage[]> assemblyCompilationFinished;

        internal static void ForgetScripts() => (compilationStarted, assemblyCompilationFinished) = (null, null);

        /// <summary>A script compiles unless it begins with #error.</summary>
        internal static bool Compile()
        {
            compilationStarted?.Invoke(null);
            var failed = EditorUtility.scriptCompilationFailed = AssetDatabase.Script.StartsWith("#error", StringComparison.Ordinal);
            var error = new CompilerMessage { message = "Assets/Script.cs(1,8): error CS1029: " + AssetDatabase.Script.Trim() };
            assemblyCompilationFinished?.Invoke("Assembly-CSharp.dll", failed ? new[] { error } : Array.Empty<CompilerMessage>());
            EditorApplication.isCompiling = false;
            return !failed;
        }
    }
}

namespace UnityEditor.SceneManagement
{
    public enum OpenSceneMode { Single }

    public sealed class EditorSceneManager : SceneManager
    {
        public static bool MarkSceneDirty(Scene scene) => Scene.Dirty = EditModeOnly();

        public static Scene OpenScene(string scenePath, OpenSceneMode mode)
        {
            Loop.Load(scenePath, keep: !EditModeOnly());
            return default;
        }

        public static bool SaveScene(Scene scene, string dstScenePath)
        {
            File.AppendAllText(Path.Combine(Application.persistentDataPath, dstScenePath), "");
            Scene.Dirty = false;
            return EditModeOnly();
        }

        static bool EditModeOnly() => Application.isPlaying ? throw new InvalidOperationException("This cannot be used during play mode.") : true;
    }
}
