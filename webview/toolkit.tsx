// The only file that knows the toolkit, which is archived upstream.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodePanels,
  vsCodePanelTab,
  vsCodePanelView,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { type ComponentChildren, type VNode, h } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodePanels(),
  vsCodePanelTab(),
  vsCodePanelView(),
  vsCodeTextField(),
);

function element(name: string, props: Record<string, unknown>, ...children: ComponentChildren[]): VNode {
  return h(`vscode-${name}`, props, ...children) as VNode;
}

function valueOf(event: Event): string {
  return (event.currentTarget as HTMLInputElement).value;
}

interface ButtonProps {
  appearance?: 'primary' | 'secondary' | 'icon';
  /** For a button without text. */
  label?: string;
  disabled?: boolean;
  onClick: (event: MouseEvent) => void;
  children: ComponentChildren;
}

export function Button({ appearance = 'secondary', label, disabled, onClick, children }: ButtonProps): VNode {
  const props = { appearance, class: appearance, 'aria-label': label, title: label, disabled };
  return element('button', { ...props, onClick: disabled ? undefined : onClick }, children);
}

interface CheckboxProps {
  checked: boolean;
  /** Without it the box cannot be changed. */
  onChange?: (checked: boolean) => void;
  children: ComponentChildren;
}

/** It shows `checked` alone: a click asks for a change, and the tick follows once that has been made. */
export function Checkbox({ checked, onChange, children }: CheckboxProps): VNode {
  const props = {
    checked,
    disabled: !onChange,
    onClickCapture: ask,
    onKeyPressCapture: (event: KeyboardEvent) => event.key === ' ' && ask(event),
  };
  function ask(event: Event): void {
    event.stopImmediatePropagation();
    event.preventDefault();
    onChange?.(!checked);
  }
  return element('checkbox', props, children);
}

export interface Choice<Value extends string = string> {
  value: Value;
  label: string;
}

interface ChoiceProps<Value extends string> {
  label: string;
  choices: Choice<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Dropdown({ label, choices, value, onChange }: ChoiceProps<string>): VNode {
  const dropdown = useRef<HTMLSelectElement>(null);
  // The element learns of new options a frame late, and then forgets its value.
  useLayoutEffect(() => {
    const frame = requestAnimationFrame(() => dropdown.current && (dropdown.current.value = value));
    return () => cancelAnimationFrame(frame);
  }, [value, choices.map((choice) => choice.value).join('\n')]);
  const options = choices.map((choice) => element('option', { key: choice.value, value: choice.value }, choice.label));
  const props = { ref: dropdown, 'aria-label': label, onChange: (event: Event) => onChange(valueOf(event)) };
  return element('dropdown', props, options);
}

interface TextFieldProps {
  label: string;
  value: string;
  autofocus?: boolean;
  onInput: (value: string) => void;
  onEnter?: () => void;
}

export function TextField({ label, value, autofocus, onInput, onEnter }: TextFieldProps): VNode {
  const props = {
    value,
    autofocus,
    placeholder: label,
    onInput: (event: Event) => onInput(valueOf(event)),
    onKeyDown: (event: KeyboardEvent) => event.key === 'Enter' && !event.isComposing && onEnter?.(),
  };
  return element('text-field', props, label);
}

/** `children` is the content of the chosen tab. */
export function Tabs<Value extends string>(props: ChoiceProps<Value> & { children: ComponentChildren }): VNode {
  const { label, choices, value, onChange, children } = props;
  function changed({ target, currentTarget }: Event): void {
    const { activeid } = target as HTMLElement & { activeid: Value };
    if (target === currentTarget && activeid !== value) onChange(activeid);
  }
  return element(
    'panels',
    { activeid: value, 'aria-label': label, onChange: changed },
    choices.map((choice) => element('panel-tab', { id: choice.value }, choice.label)),
    choices.map((choice) => element('panel-view', { id: `${choice.value}-view` }, choice.value === value && children)),
  );
}
