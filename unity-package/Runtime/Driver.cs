using System.Diagnostics;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Brewrun.Runtime
{
    /// <summary>Runs verbs inside the player loop, where time, input and the screen's size are the game's.</summary>
    [AddComponentMenu("")]
    public sealed class Driver : MonoBehaviour
    {
        const int StalledMs = 250;

        static readonly Stopwatch SinceFrame = new Stopwatch();
        static Driver instance;

        /// <summary>False in Edit Mode, and when the Editor is paused.</summary>
        public static bool IsDriving => instance != null && SinceFrame.ElapsedMilliseconds < StalledMs;

        /// <summary>The DontDestroyOnLoad scene, which only an object in it can name.</summary>
        internal static Scene? KeptScene => instance != null ? instance.gameObject.scene : null;

        internal static bool Owns(GameObject candidate) => instance != null && instance.gameObject == candidate;

        internal static void Ensure()
        {
            if (instance != null)
                return;
            DontDestroyOnLoad(new GameObject("brewrun").AddComponent<Driver>().gameObject);
            Application.runInBackground = true;
        }

        void OnEnable()
        {
            instance = this;
            SinceFrame.Restart();
        }

        void LateUpdate()
        {
            if (instance != this)
                return;
            Bridge.Tick();
            SinceFrame.Restart();
        }
    }
}
