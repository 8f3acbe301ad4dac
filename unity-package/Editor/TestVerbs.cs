#if BREWRUN_TEST_FRAMEWORK
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Brewrun.Core;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEngine;

namespace Brewrun.Editor
{
    /// <summary>Runs the Test Framework's tests. The run is kept in SessionState, since tests can reload the scripts.</summary>
    [InitializeOnLoad]
    static class TestVerbs
    {
        const string Saved = "Brewrun.TestRun";
        const int MostFailures = 20;

        static readonly TestRunnerApi Api = ScriptableObject.CreateInstance<TestRunnerApi>();

        static TestVerbs()
        {
            Api.hideFlags = HideFlags.HideAndDontSave;
            Api.RegisterCallbacks(new Listener());
            AssemblyReloadEvents.beforeAssemblyReload += () => UnityEngine.Object.DestroyImmediate(Api);
        }

        static JObject Run
        {
            get => Codec.Parse(SessionState.GetString(Saved, "{\"status\":\"none\"}"));
            set => SessionState.SetString(Saved, value.ToString());
        }

        static bool IsRunning => (string)Run["status"] == "running";

        [BridgeVerb("editor.runTests", "Starts EditMode or PlayMode tests whose names contain the filter. `force` gives up on a run that never ended.")]
        static object Start(string platform = "EditMode", string assembly = "", string filter = "", bool force = false)
        {
            Refusal.Require(platform is "EditMode" or "PlayMode", "platform must be EditMode or PlayMode");
            if (IsRunning && !force)
                return new { started = false, runId = Run["runId"], status = "running", note = "a test run is already in progress" };
            if (Application.isPlaying || Runtime.Bridge.Host.IsChanging)
                throw new Refusal(Refusal.Busy, "tests cannot start while the Editor is playing or compiling");
            EditorVerbs.RequireCompiled();
            EditorHost.RequireSaved();
            var runId = "run-" + Guid.NewGuid().ToString("N");
            Api.Execute(new ExecutionSettings(new Filter
            {
                testMode = platform == "EditMode" ? TestMode.EditMode : TestMode.PlayMode,
                assemblyNames = assembly.Length > 0 ? new[] { assembly } : null,
                groupNames = filter.Length > 0 ? new[] { "(?i)" + Regex.Escape(filter) } : null,
            }));
            Run = new JObject { ["status"] = "running", ["runId"] = runId, ["platform"] = platform };
            return new { started = true, runId, status = "running" };
        }

        [BridgeVerb("editor.getTestResults", "Reports on a test run, with every test once it is done.")]
        static JObject Results(string runId = null)
        {
            var run = Run;
            if (runId != null && runId != (string)run["runId"])
                return new JObject { ["status"] = "none", ["runId"] = runId };
            return run["error"] == null ? run : throw new Refusal(Refusal.Failed, "the test run failed: " + run["error"]);
        }

        static IEnumerable<JObject> Cases(ITestResultAdaptor result)
        {
            var cases = result.Children.SelectMany(Cases).ToList();
            var status = result.TestStatus switch { TestStatus.Passed => "passed", TestStatus.Failed => "failed", _ => "skipped" };
            // A suite fails by itself when its one-time teardown throws.
            if (!result.Test.IsSuite || status == "failed" && !cases.Exists(test => (string)test["status"] == "failed"))
                cases.Add(new JObject { ["name"] = result.FullName, ["status"] = status, ["durationMs"] = result.Duration * 1000, ["message"] = $"{result.Message}\n{result.StackTrace}".Trim() });
            return cases;
        }

        static void Finish(JObject outcome)
        {
            if (!IsRunning)
                return; // it was started from the Test Runner window
            var run = Run;
            run.Merge(outcome);
            run["status"] = "done";
            Run = run;
        }

        sealed class Listener : IErrorCallbacks
        {
            public void RunStarted(ITestAdaptor testsToRun) { }
            public void TestStarted(ITestAdaptor test) { }
            public void TestFinished(ITestResultAdaptor result) { }
            public void OnError(string message) => Finish(new JObject { ["error"] = message });

            public void RunFinished(ITestResultAdaptor result)
            {
                var tests = Cases(result).ToList();
                var by = tests.ToLookup(test => (string)test["status"]);
                Finish(new JObject
                {
                    ["total"] = tests.Count, ["passed"] = by["passed"].Count(), ["failed"] = by["failed"].Count(), ["skipped"] = by["skipped"].Count(),
                    ["durationMs"] = (long)(result.Duration * 1000), ["tests"] = new JArray(tests), ["failures"] = new JArray(by["failed"].Take(MostFailures)),
                });
            }
        }
    }
}
#endif
