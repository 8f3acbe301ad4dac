using System;
using UnityEngine.InputSystem.Controls;
using UnityEngine.InputSystem.LowLevel;

namespace UnityEngine.InputSystem
{
    public enum Key { None, Space, Enter, A, D, E, S, W, Digit1, LeftShift, LeftAlt, LeftCtrl, Escape, UpArrow }

    public class InputSettings : ScriptableObject
    {
        public enum BackgroundBehavior { ResetAndDisableNonBackgroundDevices, IgnoreFocus = 2 }
        public enum EditorInputBehaviorInPlayMode { PointersAndKeyboardsRespectGameViewFocus, AllDeviceInputAlwaysGoesToGameView = 2 }

        public BackgroundBehavior backgroundBehavior { get; set; }
        public EditorInputBehaviorInPlayMode editorInputBehaviorInPlayMode { get; set; }
    }

    public class InputDevice
    {
        internal object State;
        public bool enabled => true;
    }

    public class Keyboard : InputDevice { public static Keyboard current { get; } = new Keyboard { State = new KeyboardState(Array.Empty<Key>()) }; }
    public class Pointer : InputDevice { public Vector2Control position { get; } = new Vector2Control(); }
    public class Mouse : Pointer { public static Mouse current { get; } = new Mouse { State = new MouseState() }; }
    public abstract class InputControl<TValue> where TValue : struct { public TValue ReadValue() => default; }

    /// <summary>Applies events as the next frame begins, unless the settings keep them from a window that is not in front.</summary>
    public static class InputSystem
    {
        static Action queued;

        static InputSystem() => Loop.BeforeFrame += () =>
        {
            if (settings.backgroundBehavior == InputSettings.BackgroundBehavior.IgnoreFocus)
                queued?.Invoke();
            queued = null;
        };

        public static InputSettings settings { get; set; } = new InputSettings();

        public static TDevice AddDevice<TDevice>(string name = null) where TDevice : InputDevice => Activator.CreateInstance<TDevice>();
        public static void EnableDevice(InputDevice device) { }

        public static void QueueStateEvent<TState>(InputDevice device, TState state, double time = -1) where TState : struct, IInputStateTypeInfo =>
            queued += () => device.State = state;
    }
}

namespace UnityEngine.InputSystem.Controls
{
    public class Vector2Control : InputControl<Vector2> { }
}

namespace UnityEngine.InputSystem.LowLevel
{
    public interface IInputStateTypeInfo { }
    public enum MouseButton { Left, Right, Middle }

    public struct KeyboardState : IInputStateTypeInfo
    {
        internal readonly Key[] Pressed;
        public KeyboardState(params Key[] pressedKeys) => Pressed = pressedKeys;
    }

    public struct MouseState : IInputStateTypeInfo
    {
        public Vector2 position, delta;
        public ushort buttons;

        public MouseState WithButton(MouseButton button, bool state = true)
        {
            buttons = (ushort)(state ? buttons | 1 << (int)button : buttons & ~(1 << (int)button));
            return this;
        }
    }
}
