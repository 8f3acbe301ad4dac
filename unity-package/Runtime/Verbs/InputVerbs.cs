#if BREWRUN_INPUT_SYSTEM && ENABLE_INPUT_SYSTEM
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Brewrun.Core;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.LowLevel;

namespace Brewrun.Runtime
{
    /// <summary>Keys and the mouse, through the Input System. Each change lasts at least a frame, and several keys can be held.</summary>
    static class InputVerbs
    {
        static readonly HashSet<Key> HeldKeys = new HashSet<Key>();
        static MouseState mouse;
        static Action restoreFocus;
        static int running;

        [BridgeVerb("play.sendKey", "Taps a key, or holds it down or lets it up.", NeedsPlayMode = true, Settles = true)]
        static IEnumerator SendKey(string key, string action = "tap", bool shift = false, bool ctrl = false, bool alt = false, int holdMs = 50, int waitFrames = 1)
        {
            var main = ParseKey(key);
            var keys = new[] { main, shift ? Key.LeftShift : main, ctrl ? Key.LeftCtrl : main, alt ? Key.LeftAlt : main };
            return Stroke("tap", action, holdMs, waitFrames, new { key = main, action, shift, ctrl, alt }, down =>
            {
                if (down)
                    HeldKeys.UnionWith(keys);
                else
                    HeldKeys.ExceptWith(keys);
                InputSystem.QueueStateEvent(Keyboard.current ?? InputSystem.AddDevice<Keyboard>(), new KeyboardState(HeldKeys.ToArray()));
            });
        }

        [BridgeVerb("play.holdKey", "Holds a key for a time.", NeedsPlayMode = true, Settles = true)]
        static IEnumerator HoldKey(string key, int durationMs = 1000, bool shift = false, bool ctrl = false, bool alt = false) => SendKey(key, "tap", shift, ctrl, alt, durationMs);

        [BridgeVerb("play.mouseButton", "Clicks a mouse button, or holds it down or lets it up.", NeedsPlayMode = true, Settles = true)]
        static IEnumerator Button(string button = "left", string action = "click", int holdMs = 50)
        {
            Refusal.Require(button is "left" or "right" or "middle", "button must be left, right or middle");
            return Stroke("click", action, holdMs, 1, new { button, action }, down =>
            {
                mouse = mouse.WithButton((MouseButton)Enum.Parse(typeof(MouseButton), button, true), down);
                SendMouse(default);
            });
        }

        [BridgeVerb("play.mouseLook", "Moves the mouse by this much in each of some frames.", NeedsPlayMode = true, Settles = true)]
        static IEnumerator Look(float dx = 0, float dy = 0, int frames = 1)
        {
            Refusal.Require(frames >= 1, "frames must be at least 1");
            Begin();
            try
            {
                for (var sent = 0; sent < frames; sent++)
                {
                    SendMouse(new Vector2(dx, dy));
                    for (var frame = Time.frameCount; frame == Time.frameCount;)
                        yield return null;
                }
            }
            finally
            {
                End();
            }
            yield return new { dx, dy, frames };
        }

        static IEnumerator Stroke(string whole, string action, int holdMs, int waitFrames, object reply, Action<bool> set)
        {
            Refusal.Require(action == whole || action is "down" or "up", $"action must be {whole}, down or up");
            Begin();
            var owed = action == whole;
            try
            {
                set(action != "up");
                var (frame, held) = (Time.frameCount, 0f);
                for (var first = frame; owed && (frame == first || held * 1000 < holdMs); frame = Time.frameCount)
                {
                    yield return null;
                    held += (Time.frameCount - frame) * Time.unscaledDeltaTime;
                }
                if (owed)
                    set(owed = false);
                while (Time.frameCount < frame + Math.Max(1, waitFrames))
                    yield return null;
            }
            finally
            {
                if (owed)
                    set(false);
                End();
            }
            yield return reply;
        }

        static void SendMouse(Vector2 delta)
        {
            var device = Mouse.current ?? InputSystem.AddDevice<Mouse>();
            (mouse.position, mouse.delta) = (device.position.ReadValue(), delta);
            InputSystem.QueueStateEvent(device, mouse);
        }

        static Key ParseKey(string name)
        {
            var spelt = name.ToLowerInvariant() switch
            {
                "shift" => "LeftShift",
                "ctrl" or "control" => "LeftCtrl",
                "alt" => "LeftAlt",
                _ => name.Length == 1 && char.IsDigit(name[0]) ? "Digit" + name : name,
            };
            var known = Array.Find(Enum.GetNames(typeof(Key)), key => key != nameof(Key.None) && key.Equals(spelt, StringComparison.OrdinalIgnoreCase));
            Refusal.Require(known != null, $"key must be a letter, a digit or the name of an Input System Key, not '{name}'");
            return (Key)Enum.Parse(typeof(Key), known);
        }

        // By default the Input System keeps input from a game whose window is not in front.
        static void Begin()
        {
            running++;
            if (restoreFocus != null)
                return;
            var settings = InputSystem.settings;
            var was = (settings.backgroundBehavior, settings.editorInputBehaviorInPlayMode);
            restoreFocus = () => (settings.backgroundBehavior, settings.editorInputBehaviorInPlayMode) = was;
            settings.backgroundBehavior = InputSettings.BackgroundBehavior.IgnoreFocus;
            settings.editorInputBehaviorInPlayMode = InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView;
            foreach (var device in new InputDevice[] { Keyboard.current, Mouse.current }.Where(device => device is { enabled: false }))
                InputSystem.EnableDevice(device);
            Application.quitting += LetGo;
        }

        static void End()
        {
            if (--running == 0 && HeldKeys.Count == 0 && mouse.buttons == 0)
                LetGo();
        }

        // The settings are an asset of the project's, so they must not stay changed after Play Mode.
        static void LetGo()
        {
            Application.quitting -= LetGo;
            restoreFocus?.Invoke();
            (restoreFocus, mouse) = (null, default);
            HeldKeys.Clear();
        }
    }
}
#endif
