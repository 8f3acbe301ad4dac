using UnityEngine;
using UnityEngine.AI;

namespace Brewrun.Runtime
{
    /// <summary>Drives a CharacterController or a NavMeshAgent directly, past the game's own movement script.</summary>
    sealed class StockLocomotor : ILocomotor
    {
        const float WalkSpeed = 3.5f, FallSpeed = 5;

        readonly Component mover;

        public StockLocomotor(Component mover) => this.mover = mover;

        public Transform Body => mover.transform;

        public void Drive(Vector3 direction, float seconds)
        {
            if (mover is NavMeshAgent agent)
                agent.Move(direction * (agent.speed * seconds));
            else
                ((CharacterController)mover).Move((direction * WalkSpeed + new Vector3(0, -FallSpeed, 0)) * seconds);
        }
    }

    /// <summary>Turns the body, and pitches the main camera if it is part of the body.</summary>
    sealed class StockRig : ICameraRig
    {
        readonly Transform body;

        public StockRig(Transform body)
        {
            this.body = body;
            var camera = Camera.main;
            Eye = camera != null && camera.transform.IsChildOf(body) ? camera.transform : body;
        }

        public Transform Eye { get; }

        public void SetLook(float yaw, float pitch)
        {
            body.rotation = Quaternion.Euler(0, yaw, 0);
            if (Eye != body)
                Eye.rotation = Quaternion.Euler(pitch, yaw, 0);
        }
    }
}
