using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    /// <summary>The player loop, and the objects that it runs.</summary>
    static class Loop
    {
        public static readonly List<Transform> Roots = new List<Transform>();
        static readonly int MainThread = Environment.CurrentManagedThreadId;

        /// <summary>Builds the scene of this name.</summary>
        public static Action<string> Build;

        public static event Action BeforeFrame;

        public static IEnumerable<T> Active<T>() => Roots.Where(root => root.gameObject.activeSelf).SelectMany(root => root.GetComponentsInChildren<T>(false)).ToList();

        public static void RequireMainThread()
        {
            if (Environment.CurrentManagedThreadId != MainThread)
                throw new InvalidOperationException("This can only be called from the main thread.");
        }

        /// <summary>Runs a callback as Unity does: an exception is logged, and the loop goes on.</summary>
        public static void Guard(Action callback)
        {
            try
            {
                callback?.Invoke();
            }
            catch (Exception error)
            {
                Debug.LogException(error is TargetInvocationException ? error.InnerException : error);
            }
        }

        public static void Frame()
        {
            Time.frameCount++;
            BeforeFrame?.Invoke();
            foreach (var message in new[] { "Update", "LateUpdate" })
            {
                foreach (var script in Active<MonoBehaviour>().Where(script => script != null && script.enabled))
                    script.Send(message);
            }
        }

        public static void Load(string path, bool keep)
        {
            foreach (var root in Roots.Where(root => !keep || !root.gameObject.Kept).ToList())
                Object.DestroyImmediate(root.gameObject);
            (SceneManagement.Scene.Open, SceneManagement.Scene.Dirty) = (path, false);
            Build(SceneManagement.SceneManager.GetActiveScene().name);
            AI.NavMesh.Bake();
        }
    }
}
