using System;
using System.Collections;
using System.IO;
using System.Linq;
using Brewrun.Core;
using Brewrun.Runtime;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Brewrun.Editor
{
    sealed class EditorHost : Host
    {
        public EditorHost(int reloads) => Reloads = reloads;

        public override bool IsEditor => true;
        public override bool IsPaused => EditorApplication.isPaused;
        public override bool IsFocused => EditorApplication.isFocused;
        public override int Reloads { get; }
        public override string Root => Path.GetDirectoryName(Application.dataPath);

        public override bool IsChanging =>
            EditorApplication.isCompiling || EditorApplication.isUpdating || EditorApplication.isPlayingOrWillChangePlaymode != EditorApplication.isPlaying;

        public override void SetPlaying(bool playing)
        {
            if (playing)
                EditorVerbs.RequireCompiled();
            EditorApplication.isPlaying = playing;
        }

        public override IEnumerator OpenScene(string path)
        {
            RequireEditableScene(path);
            if (!File.Exists(Path.Combine(Root, path)))
                throw new Refusal(Refusal.NotFound, "scene not found: " + path);
            RequireSaved();
            EditorSceneManager.OpenScene(path, OpenSceneMode.Single);
            yield break;
        }

        public static void RequireEditableScene(string path)
        {
            var valid = path.StartsWith("Assets/", StringComparison.Ordinal) && path.EndsWith(".unity", StringComparison.Ordinal) && !path.Split('/', '\\').Contains("..");
            Refusal.Require(valid, "path must be like Assets/Scenes/Name.unity");
            if (Application.isPlaying)
                throw new Refusal(Refusal.Failed, "scenes cannot be opened or saved in Play Mode");
        }

        /// <summary>Going on would lose someone's edits, or stop at a dialog that asks about them.</summary>
        public static void RequireSaved()
        {
            foreach (var scene in Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt).Where(scene => scene.isDirty))
                throw new Refusal(Refusal.Failed, $"the scene '{scene.name}' has unsaved changes; save or discard them first");
        }

        public override UnityEngine.Object LoadAsset(string path, Type type)
        {
            var asset = AssetDatabase.LoadAssetAtPath(path, type);
            return asset != null ? asset : throw new Refusal(Refusal.NotFound, "asset not found: " + path);
        }

        public override void Changing(UnityEngine.Object changed)
        {
            if (Application.isPlaying)
                return;
            Undo.RecordObject(changed, "brewrun");
            EditorSceneManager.MarkSceneDirty(changed is Component component ? component.gameObject.scene : ((GameObject)changed).scene);
        }

        public override void SwitchOff() => EditorBridge.SwitchOff();
    }
}
