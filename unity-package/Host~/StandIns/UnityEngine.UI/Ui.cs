using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.EventSystems;

namespace UnityEngine.UI
{
    public abstract class Graphic : MonoBehaviour
    {
        // As in uGUI, a canvas that is switched off is passed over for the one around it.
        public Canvas canvas => GetComponentInParent<Canvas>() is { enabled: false } off ? off.transform.parent?.GetComponentInParent<Canvas>() : GetComponentInParent<Canvas>();
        public CanvasRenderer canvasRenderer => (CanvasRenderer)(gameObject.GetComponent(typeof(CanvasRenderer)) ?? gameObject.AddComponent<CanvasRenderer>());
        public virtual Color color { get => canvasRenderer.Tint; set => canvasRenderer.Tint = value; }
    }

    public class Image : Graphic { }
    public class Text : Graphic { public virtual string text { get; set; } }

    public class Selectable : MonoBehaviour
    {
        public bool interactable { get; set; } = true;
        public virtual bool IsInteractable() => interactable;
    }

    public class Toggle : Selectable { }

    public class Button : Selectable, IPointerClickHandler
    {
        internal Action Clicked;

        public virtual void OnPointerClick(PointerEventData eventData)
        {
            if (IsInteractable())
                Clicked?.Invoke();
        }
    }
}

namespace UnityEngine.EventSystems
{
    public interface IEventSystemHandler { }
    public interface IPointerDownHandler : IEventSystemHandler { }
    public interface IPointerUpHandler : IEventSystemHandler { }
    public interface IPointerClickHandler : IEventSystemHandler { void OnPointerClick(PointerEventData eventData); }

    public struct RaycastResult { public GameObject gameObject { get; set; } }

    public class BaseEventData { }

    public class PointerEventData : BaseEventData
    {
        public PointerEventData(EventSystem eventSystem) { }
        public Vector2 position { get; set; }
        public Vector2 pressPosition { get; set; }
        public int clickCount { get; set; }
        public GameObject pointerPress { get; set; }
        public RaycastResult pointerCurrentRaycast { get; set; }
        public RaycastResult pointerPressRaycast { get; set; }
    }

    public class EventSystem : MonoBehaviour
    {
        public static EventSystem current => FindAnyObjectByType<EventSystem>();

        public void RaycastAll(PointerEventData eventData, List<RaycastResult> raycastResults) => raycastResults.AddRange(Loop.Active<UI.Graphic>().Reverse()
            .Where(graphic => ((RectTransform)graphic.transform).OnScreen.Contains(eventData.position)).Select(graphic => new RaycastResult { gameObject = graphic.gameObject }));
    }

    public static class ExecuteEvents
    {
        public delegate void EventFunction<T1>(T1 handler, BaseEventData eventData);

        public static EventFunction<IPointerDownHandler> pointerDownHandler => (_, _) => { };
        public static EventFunction<IPointerUpHandler> pointerUpHandler => (_, _) => { };
        public static EventFunction<IPointerClickHandler> pointerClickHandler => (handler, data) => handler.OnPointerClick((PointerEventData)data);

        public static GameObject GetEventHandler<T>(GameObject root) where T : IEventSystemHandler => (root.transform.GetComponentInParent<T>() as Component)?.gameObject;

        public static GameObject ExecuteHierarchy<T>(GameObject root, BaseEventData eventData, EventFunction<T> callbackFunction) where T : IEventSystemHandler
        {
            var handler = GetEventHandler<T>(root);
            if (handler != null)
                Loop.Guard(() => callbackFunction(handler.GetComponents<T>()[0], eventData));
            return handler;
        }
    }
}
