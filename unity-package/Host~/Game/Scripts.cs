using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Brewrun;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.LowLevel;

namespace Cellar
{
    /// <summary>Notices a player who passes, which only a walk that takes frames lets it do.</summary>
    public sealed class Spikes : MonoBehaviour
    {
        public bool Sprung { get; private set; }

        void Update() => Sprung |= (FindAnyObjectByType<Inventory>().transform.position - transform.position).magnitude < 1;
    }

    /// <summary>State of every shape, and a record of input.</summary>
    public sealed class Habits : MonoBehaviour
    {
        public Dictionary<string, int> Skills { get; } = new Dictionary<string, int> { ["brewing"] = 3 };
        public List<string> Pressed { get; } = new List<string>();
        public (string Name, Vector3 Place) Home { get; set; } = ("Loft", new Vector3(1, 2, 3));
        public int[] Hoard { get; } = new int[5000];
        public Vector3[] Route { get; } = { new Vector3(1, 0, 2) };
        public Transform[] Foes { get; } = Array.Empty<Transform>();
        public Task<int> Loading { get; } = new TaskCompletionSource<int>().Task;
        public WaitForSeconds Nap { get; } = new WaitForSeconds(1);
        public string Held { get; private set; } = "";
        public string Note { get; set; }
        public int Clicks { get; private set; }
        public float Turned { get; private set; }
        public bool Throws { get; set; }

        void Update()
        {
            var held = string.Join("+", ((KeyboardState)Keyboard.current.State).Pressed.OrderByDescending(key => key));
            if (held != Held && held.Length > 0)
                Pressed.Add(held);
            var mouse = (MouseState)Mouse.current.State;
            (Held, Clicks, Turned) = (held, Math.Max(Clicks, mouse.buttons), Turned + mouse.delta.x);
            Mouse.current.State = new MouseState { buttons = mouse.buttons };
            if (Throws)
            {
                Throws = false;
                throw new InvalidOperationException("a bad habit");
            }
        }
    }

    sealed class Pipeline : UnityEngine.Rendering.RenderPipelineAsset { }

    /// <summary>A fast way of moving, and a view that cannot pitch.</summary>
    public sealed class Broom : MonoBehaviour, ILocomotor, ICameraRig
    {
        const float Speed = 40;

        public Transform Body => transform;
        public Transform Eye => transform;
        public float Flown { get; private set; }

        public void SetLook(float yaw, float pitch) => transform.rotation = Quaternion.Euler(0, yaw, 0);

        public void Drive(Vector3 direction, float seconds)
        {
            transform.position += direction * (Speed * seconds);
            Flown += direction.magnitude * Speed * seconds;
        }
    }

    /// <summary>The seams that have no stock form.</summary>
    public sealed class Warden : MonoBehaviour, IGameClock, IGameReset, INavMeshBaker, IReadiness
    {
        const int LoadingFrames = 30;

        public double Hours { get; private set; }
        public long? Seed { get; private set; }
        public int Frames { get; private set; }
        public bool IsReady => Frames >= LoadingFrames;

        public void Advance(TimeSpan span) => Hours += span.TotalHours;
        public void Restart(long? seed) => (Hours, Seed, Frames) = (0, seed, 0);

        public bool Rebake()
        {
            UnityEngine.AI.NavMesh.Bake();
            return true;
        }

        void Update() => Frames++;
    }
}
