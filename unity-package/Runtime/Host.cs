using System;
using System.Collections;
using UnityEngine;
using UnityEngine.SceneManagement;
using Brewrun.Core;

namespace Brewrun.Runtime
{
    /// <summary>What differs between a player build, which this is, and the Editor.</summary>
    public class Host
    {
        public virtual bool IsEditor => false;
        public virtual bool IsPaused => false;
        public virtual bool IsChanging => false;
        public virtual bool IsFocused => Application.isFocused;
        public virtual int Reloads => 0;

        /// <summary>The folder that holds Logs.</summary>
        public virtual string Root => Application.persistentDataPath;

        public virtual void SetPlaying(bool playing)
        {
            if (!playing)
                throw new Refusal(Refusal.Unsupported, "a player build is always playing");
        }

        public virtual IEnumerator OpenScene(string path)
        {
            if (!Application.CanStreamedLevelBeLoaded(path))
                throw new Refusal(Refusal.NotFound, "scene not found: " + path);
            for (var loading = SceneManager.LoadSceneAsync(path); !loading.isDone;)
                yield return null;
        }

        public virtual UnityEngine.Object LoadAsset(string path, Type type) => throw new Refusal(Refusal.Unsupported, "a player build cannot load assets by path");

        /// <summary>Called before a verb changes an object.</summary>
        public virtual void Changing(UnityEngine.Object changed) { }

        /// <summary>Called when a verb stops the bridge.</summary>
        public virtual void SwitchOff() => Bridge.Stop();
    }
}
