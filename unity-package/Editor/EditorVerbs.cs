using System;
using System.Collections;
using System.Diagnostics;
using System.Linq;
using Brewrun.Core;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace Brewrun.Editor
{
    /// <summary>The verbs that only an Editor has.</summary>
    [InitializeOnLoad]
    static class EditorVerbs
    {
        const string FirstError = "Brewrun.CompileError";

        static EditorVerbs()
        {
            CompilationPipeline.compilationStarted += _ => SessionState.SetString(FirstError, "");
            CompilationPipeline.assemblyCompilationFinished += (_, messages) =>
            {
                if (SessionState.GetString(FirstError, "").Length == 0)
                    SessionState.SetString(FirstError, messages.FirstOrDefault(message => message.type == CompilerMessageType.Error).message ?? "");
            };
        }

        public static void RequireCompiled()
        {
            if (EditorUtility.scriptCompilationFailed)
                throw new Refusal(Refusal.CompileFailed, "Script compilation failed: " + (SessionState.GetString(FirstError, "") is { Length: > 0 } first ? first : "see the Console"));
        }

        [BridgeVerb("editor.waitForCompile", "Waits until the scripts have compiled, and fails if they do not. The reload that follows cuts it short.")]
        static IEnumerator WaitForCompile(bool refresh = false, int timeoutMs = 120_000)
        {
            Refusal.Require(timeoutMs > 0, "timeoutMs must be above 0");
            var clock = Stopwatch.StartNew();
            if (refresh)
                AssetDatabase.Refresh();
            // Compiling begins a tick after the refresh that calls for it.
            for (var quietTicks = 0; quietTicks < 2; quietTicks = EditorApplication.isCompiling || EditorApplication.isUpdating ? 0 : quietTicks + 1)
            {
                if (clock.ElapsedMilliseconds > timeoutMs)
                    throw new Refusal(Refusal.Failed, $"the scripts were still compiling after {timeoutMs} ms");
                yield return null;
            }
            RequireCompiled();
            yield return new { isReady = true, hadCompileErrors = false, waitedMs = clock.ElapsedMilliseconds, refreshed = refresh, errors = Array.Empty<string>() };
        }

        [BridgeVerb("editor.executeMenuItem", "Runs a menu item.")]
        static object ExecuteMenuItem(string path) =>
            EditorApplication.ExecuteMenuItem(path) ? new { executed = true, path } : throw new Refusal(Refusal.NotFound, "menu item not found: " + path);

        [BridgeVerb("scene.save", "Saves the active scene, where it is or at a new path.")]
        static object Save(string path = null)
        {
            var scene = SceneManager.GetActiveScene();
            path = string.IsNullOrEmpty(path) ? scene.path : path;
            Refusal.Require(path.Length > 0, "path is required for an untitled scene");
            EditorHost.RequireEditableScene(path);
            return EditorSceneManager.SaveScene(scene, path) ? new { saved = true, path, scene = scene.name } : throw new Refusal(Refusal.Failed, "Unity could not save " + path);
        }
    }
}
