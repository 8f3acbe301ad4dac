using System.Linq;
using Brewrun.Core;
using UnityEngine;
using UnityEngine.AI;

namespace Brewrun.Runtime
{
    /// <summary>The player's body and view: the game's own seams, or else stock components.</summary>
    sealed class Player : IWalker
    {
        readonly ILocomotor locomotor;

        Player(ILocomotor locomotor)
        {
            this.locomotor = locomotor;
            Rig = World.Seam<ICameraRig>() ?? new StockRig(locomotor.Body);
        }

        public ICameraRig Rig { get; }
        public Transform Body => locomotor.Body;
        public System.Numerics.Vector3 Position => Body.position.Plain();

        /// <summary>Null if the scene has no player that can be told from the rest.</summary>
        public static ILocomotor Locomotor()
        {
            var seams = World.All<ILocomotor>().ToList();
            if (seams.Count > 0)
                return seams.Count == 1 ? seams[0] : null;
            var bodies = World.All<CharacterController>().Where(controller => controller.enabled).Concat<Component>(World.All<NavMeshAgent>()).ToList();
            var tagged = bodies.FindAll(body => body.CompareTag("Player"));
            // An agent that is not tagged is more likely a guard than the player.
            var candidates = tagged.Count > 0 ? tagged : bodies.FindAll(body => body is CharacterController);
            return candidates.Select(body => body.gameObject).Distinct().Count() == 1 ? new StockLocomotor(candidates[0]) : null;
        }

        public static Player Find() => new Player(Locomotor() ?? throw new Refusal(Refusal.NoSeam,
            "No BridgeLocomotor: the scene needs one ILocomotor, or one CharacterController or NavMeshAgent tagged Player"));

        public static ICameraRig FindRig() => World.Seam<ICameraRig>() ?? Find().Rig;

        public static void Aim(ICameraRig rig, Vector3 point)
        {
            var direction = (point - rig.Eye.position).Plain();
            rig.SetLook(Angles.Yaw(direction), Angles.Pitch(direction));
        }

        public void Drive(Vector3 direction, float seconds) => locomotor.Drive(direction, seconds);

        public void Stride(System.Numerics.Vector3 direction, float seconds)
        {
            Rig.SetLook(Angles.Yaw(direction), 0);
            Drive(direction.ToUnity(), seconds);
        }
    }
}
