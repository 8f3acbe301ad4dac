using System;
using System.IO;
using System.Threading;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Brewrun.ConsoleHost
{
    /// <summary>Runs the package's own assemblies as an Editor or a player would, over the stand-ins.</summary>
    static class Program
    {
        const string FirstScene = "Assets/Cellar.unity";

        /// <summary>Ticks between asking for a compile or a change of mode, and getting it.</summary>
        const int Delay = 10;

        static Domain domain;

        static int Main(string[] args)
        {
            if (args.Length != 2 || args[0] is not ("editor" or "player"))
            {
                Console.Error.WriteLine("usage: Host editor|player PROJECT");
                return 2;
            }
            (Application.isEditor, Application.persistentDataPath) = (args[0] == "editor", Path.GetFullPath(args[1]));
            Directory.CreateDirectory(Application.dataPath);
            foreach (var scene in new[] { FirstScene, "Assets/Yard.unity", "Assets/Loft.unity" })
                File.AppendAllText(Path.Combine(Application.persistentDataPath, scene), "");
            domain = new Domain(args[0]);
            if (Application.isEditor)
                Edit();
            Play(FirstScene);
            for (; ; Thread.Sleep(1))
                Loop.Frame();
        }

        static void Edit()
        {
            Loop.Load(FirstScene, keep: false);
            for (var waited = 0; ; Thread.Sleep(1))
            {
                if (Application.isPlaying && !EditorApplication.isPaused)
                    Loop.Frame();
                Loop.Guard(() => EditorApplication.update?.Invoke());
                if (TestRunnerApi.Running?.MoveNext() == false)
                    TestRunnerApi.Running = null;
                if ((EditorApplication.isCompiling || EditorApplication.WantsToPlay != Application.isPlaying) && ++waited % Delay == 0)
                    Change();
            }
        }

        static void Change()
        {
            if (EditorApplication.isCompiling)
            {
                if (!CompilationPipeline.Compile())
                    return;
                Reload();
                Loop.Load(Scene.Open, keep: false);
            }
            else if (EditorApplication.WantsToPlay)
            {
                Reload();
                Play(Scene.Open);
            }
            else
            {
                Application.Quit();
                (Application.Playing, EditorApplication.isPaused) = (false, false);
                Loop.Load(Scene.Open, keep: false);
            }
        }

        static void Reload()
        {
            AssemblyReloadEvents.Unload();
            domain = new Domain("editor");
        }

        static void Play(string scene)
        {
            Application.Playing = true;
            domain.Initialize(RuntimeInitializeLoadType.SubsystemRegistration);
            Loop.Load(scene, keep: false);
            domain.Initialize(RuntimeInitializeLoadType.AfterSceneLoad);
        }
    }
}
