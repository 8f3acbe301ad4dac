using System;
using System.Collections.Generic;
using UnityEngine;

// A game implements these on any active MonoBehaviour. They are in every build, so that it needs no #if.
namespace Brewrun
{
    /// <summary>Moves the player. Without one, the bridge drives a CharacterController or NavMeshAgent.</summary>
    public interface ILocomotor
    {
        Transform Body { get; }

        /// <summary>Walks along a level, world-space direction of length 1 or less, and resolves collisions before returning.</summary>
        void Drive(Vector3 direction, float seconds);
    }

    /// <summary>Turns the player's view. Without one, the bridge turns the body and pitches a camera inside it.</summary>
    public interface ICameraRig
    {
        Transform Eye { get; }

        /// <summary>Snaps to a heading, in degrees. A positive pitch looks down.</summary>
        void SetLook(float yaw, float pitch);
    }

    /// <summary>Rebuilds the NavMesh after a test adds or removes a wall.</summary>
    public interface INavMeshBaker
    {
        /// <returns>Whether there is a NavMesh afterwards.</returns>
        bool Rebake();
    }

    /// <summary>Offers choices beside the uGUI buttons: dialogue lines, or things within reach.</summary>
    public interface IChoiceProvider
    {
        /// <summary>What a player could do now. Listing must change nothing.</summary>
        IEnumerable<Choice> Choices { get; }
    }

    /// <summary>Moves game time faster than real time. Without one, advancing lets the game run.</summary>
    public interface IGameClock
    {
        void Advance(TimeSpan span);
    }

    /// <summary>Returns the game to a fresh start. Without one, a restart leaves and enters Play Mode.</summary>
    public interface IGameReset
    {
        void Restart(long? seed);
    }

    /// <summary>Holds back the play and restart steps while the game is loading.</summary>
    public interface IReadiness
    {
        bool IsReady { get; }
    }

    /// <summary>Something that a player can do.</summary>
    public sealed class Choice
    {
        /// <param name="unavailable">Why it is shown but cannot be taken, or null.</param>
        public Choice(string label, Action take, string unavailable = null)
        {
            Label = label;
            Take = take;
            Unavailable = unavailable;
        }

        public string Label { get; }
        public Action Take { get; }
        public string Unavailable { get; }
    }
}
